// The prompt's language. A parsed command is compared as its JSON, which shows every field.
#include "api/json.hpp"
#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

#include <gtest/gtest.h>

namespace rankdbg {
namespace {

using namespace command;

std::string parsed(std::string_view line) {
    const auto request = parseCommand(line);
    return request ? encodeRequest(1, *request) : request.error().message;
}

std::string nameFor(std::string_view line) {
    const auto found = findCommand(line);
    return found ? std::string(found->spec->name) : found.error().message;
}

struct Meaning {
    const char* line = "";
    Command command;
    std::optional<std::string> ranks;
};

void expectMeanings(const std::vector<Meaning>& table) {
    for (const auto& [line, command, ranks] : table) {
        EXPECT_EQ(parsed(line), encodeRequest(1, Request{command, ranks})) << line;
    }
}

using Row = std::pair<const char*, const char*>;

void expectErrors(std::initializer_list<Row> table) {
    for (const auto& [line, message] : table) {
        EXPECT_FALSE(parseCommand(line)) << line;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, message, parsed(line)) << line;
    }
}

TEST(Commands, ChooseRanks) {
    expectMeanings({
        {"focus", Focus{}},
        {"focus 0-3, 7", Focus{"0-3, 7"}},
        {"group edge 0,7", NameGroup{"edge", "0,7"}},
        {"on 2 break f", Break{.location = "f"}, "2"},
        {"on 0-3, 7 p nx", Print{"nx"}, "0-3, 7"},
        {"on [0-3] status", Status{}, "[0-3]"},
        {"on edge info locals", Locals{}, "edge"},
    });
}

TEST(Commands, SetBreakpoints) {
    expectMeanings({
        {"break", Break{}},
        {"b heat.f90:41", Break{.location = "heat.f90:41"}},
        {"b f(int, char)", Break{.location = "f(int, char)"}},
        {"b iffy", Break{.location = "iffy"}},
        {"tbreak halo", Break{.location = "halo", .temporary = true}},
        {"b halo if $rank == 2", Break{.location = "halo", .condition = "$rank == 2"}},
        {"b halo if(n>1)", Break{.location = "halo", .condition = "(n>1)"}},
        {"b if n", Break{.condition = "n"}},
        {"b f --stop single if n", Break{.location = "f", .condition = "n", .stop = StopMode::Single}},
        {"b f if n --stop=all", Break{.location = "f", .condition = "n", .stop = StopMode::All}},
        {"b --stop single f", Break{.location = "f", .stop = StopMode::Single}},
        {"delete", Delete{}},
        {"d 1 3-4,6", Delete{{{1}, {3}, {4}, {6}}}},
        {"disable 2", Enable{{{2}}, false}},
        {"enable", Enable{}},
        {"ignore 1 5", Ignore{{1}, 5}},
        {"set stop single", SetStopMode{StopMode::Single}},
    });
}

TEST(Commands, Run) {
    expectMeanings({
        {"continue", Resume{}},
        {"c&", Resume{.background = true}},
        {"next 3 &", Resume{.motion = Motion::Next, .count = 3, .background = true}},
        {"  s\t", Resume{.motion = Motion::Step}},
        {"finish", Resume{.motion = Motion::Finish}},
        {"until 50", Resume{.motion = Motion::Until, .location = "50"}},
        {"interrupt &", Interrupt{true}},
        {"wait", Wait{}},
    });
}

TEST(Commands, Look) {
    expectMeanings({
        {"p u(1, 2:3)", Print{"u(1, 2:3)"}},
        {"p/x n", Print{"n", "x"}},
        {"print /x n", Print{"n", "x"}},
        {"p$rank", Print{"$rank"}},
        {"p -n", Print{"-n"}},
        {"bt --mpi", Where{true}},
        {"up", SelectFrame{.up = 1}},
        {"down 2", SelectFrame{.up = -2}},
        {"frame", SelectFrame{}},
        {"frame 0", SelectFrame{.level = 0}},
        {"info args", Locals{Scope::Arguments}},
        {"display nx", Display{"nx"}},
        {"undisplay 2", Undisplay{{{2}}}},
        {"assert nx == 128", Assert{"nx == 128"}},
    });
}

TEST(Commands, KeepGdbsAbbreviations) {
    for (const auto& [typed, name] : std::initializer_list<Row>{
             {"b", "break"},          {"br", "break"},
             {"tb", "tbreak"},        {"c", "continue"},
             {"n", "next"},           {"s", "step"},
             {"fin", "finish"},       {"u", "until"},
             {"p", "print"},          {"bt", "where"},
             {"f", "frame"},          {"l", "list"},
             {"d", "delete"},         {"del", "delete"},
             {"dis", "disable"},      {"disp", "display"},
             {"do", "down"},          {"q", "quit"},
             {"h", "help"},           {"i b", "info breakpoints"},
             {"i lo", "info locals"}, {"info break", "info breakpoints"},
         }) {
        EXPECT_EQ(nameFor(typed), name) << typed;
    }
}

TEST(Commands, SuggestTheWordThatWasMeant) {
    expectErrors({
        {"pirnt nx", "Did you mean \"print\"?"},
        {"contineu", "Did you mean \"continue\"?"},
        {"PRINT nx", "Did you mean \"print\"?"},
        {"on 1 braek f", "Did you mean \"break\"?"},
        {"info lcoals", "Did you mean \"locals\"?"},
        {"b f --stpo all", "Did you mean \"--stop\"?"},
        {"xyzzy", "Unknown command \"xyzzy\". `help`"},
        {"st", "it could be status, step"},
        {"info", "info locals"},
    });
}

TEST(Commands, RefuseBadArguments) {
    expectErrors({
        {"", "empty"},
        {"on", "Usage: on SET COMMAND"},
        {"on 2", "Usage: on SET COMMAND"},
        {"on 1 on 2 status", "Usage: on SET COMMAND"},
        {"print", "Usage: print"},
        {"p/x", "Usage: print"},
        {"assert", "Usage: assert"},
        {"b f if", "Usage: break"},
        {"b f --stop some", "\"some\" is not a stop mode"},
        {"next 0", "Usage: next"},
        {"next 99999999999", "Usage: next"},
        {"frame -1", "Usage: frame"},
        {"ignore 1", "Usage: ignore"},
        {"group edge", "Usage: group"},
        {"status now", "Usage: status"},
        {"delete one", "\"one\" is not a number"},
        {"delete 1-9999999", "not a number or a range"},
    });
}

// No numbers means every breakpoint, so a slip must never be read as none.
TEST(Commands, NeverReadAMistypedListAsAll) {
    expectErrors(
        {{"delete ,", "not a number"}, {"delete []", "not a number"}, {"undisplay ,", "not a number"}});
}

TEST(CommandTable, ReachesEveryCommandByItsNameAndAliases) {
    for (const auto& spec : commandTable()) {
        EXPECT_EQ(nameFor(spec.name), spec.name);
        for (const auto alias : split(spec.aliases, ' ')) {
            EXPECT_EQ(nameFor(alias), spec.name) << alias;
        }
    }
}

TEST(CommandTable, HasHelpForEveryCommand) {
    const auto overview = helpText(std::nullopt).value();
    const auto reference = commandReferenceMarkdown();
    for (const auto& spec : commandTable()) {
        EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(spec.summary), overview);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, spec.usage(), reference);
        EXPECT_TRUE(helpText(std::string(spec.name)).value().starts_with(spec.usage() + '\n')) << spec.name;
    }
    EXPECT_FALSE(helpText("xyzzy"));
}

} // namespace
} // namespace rankdbg
