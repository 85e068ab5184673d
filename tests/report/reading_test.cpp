// Scripts and configuration files, as people write and save them.
#include "base/text.hpp"
#include "cli/options/config_file.hpp"
#include "cli/script/script.hpp"
#include "syntax/analysis.hpp"
#include "syntax/commands/command_table.hpp"

#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>

namespace rankdbg::cli {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Reading : public testing::Test {
protected:
    void SetUp() override {
        std::string name = fs::temp_directory_path() / "rankdbg-XXXXXX";
        fs::current_path(folder_ = ::mkdtemp(name.data()));
    }
    void TearDown() override {
        fs::current_path(before_);
        fs::remove_all(folder_);
    }

    static void write(const fs::path& name, const std::string& text) {
        fs::create_directories("." / name.parent_path());
        std::ofstream(name, std::ios::binary) << text;
    }

    // Each statement with its origin, or else the mistakes.
    std::string read(const std::string& text) {
        write("s", text);
        arguments.script = {{true, "s"}};
        return loaded();
    }

    std::string loaded() const {
        const auto script = script::load(arguments);
        std::vector<std::string> lines;
        forEach(script.value_or(script::Script()),
                [&](const auto& one) { lines.push_back(one.located(one.text)); });
        return script ? join(lines, "|") : script.error().message;
    }

    Arguments arguments;

private:
    fs::path before_ = fs::current_path();
    fs::path folder_;
};

TEST_F(Reading, ScriptsAsEditorsSaveThem) {
    for (const char* text :
         {"# first\nbreak f\nprint größe\n", "\xEF\xBB\xBF# first\r\nbreak f\r\nprint größe",
          "# first\rbreak f\rprint größe\r", " \n\tbreak f \t\nprint größe  # why\n\n",
          "\nbreak\u00A0f\n\u00A0print größe"}) {
        EXPECT_EQ(read(text), "s:2: break f|s:3: print größe") << text;
    }
    EXPECT_THAT(read(std::string("\xFF\xFE"
                                 "c\0\n\0",
                                 6)),
                HasSubstr("s is in UTF-16"));
}

TEST_F(Reading, AHashInQuotesOrInTextIsNoComment) {
    EXPECT_EQ(read("print s == \"a #b\" # c\necho try #2\non 1 gdb echo #\ninput # x"),
              "s:1: print s == \"a #b\"|s:2: echo try #2|s:3: on 1 gdb echo #|s:4: input # x");
}

TEST_F(Reading, EveryMistakeIsNamedWithItsLine) {
    arguments.session.tasks = 4;
    const auto said =
        read("brek f\nrepeat many\nend\nend\nprint a(1\non 0-4 where\nfocus egde\ngroup edge 0,3\n"
             "snapshot x.pdf\nsource nowhere\nelse\non 1 echo hi\nprint s == “a”\nwhile n < 3\n");
    for (const char* mistake :
         {"s:1: Unknown command \"brek\". Did you mean \"break\"?", "s:2: \"repeat many\" does not fit",
          "s:4: This `end` closes no", "s:5: The ( is not closed", "s:6: No such rank 4",
          "s:7: \"egde\" is not", "Did you mean \"edge\"?", "s:9: \"x.pdf\" must end in",
          "s:10: Cannot read nowhere", "s:11: This `else`", "s:12: This command is for the whole session",
          "s:13: These are typographic quotes", "s:14: `while n < 3` has no `end`"}) {
        EXPECT_THAT(said, HasSubstr(mistake));
    }
    EXPECT_EQ(split(said, '\n').size(), 12U) << said;
}

TEST_F(Reading, RankSetsAsPeopleTypeThem) {
    for (const char* set : {"0-3,7", "0-3, 7", "[0-3, 7]", "0..3,7", "0 - 3 , 7", "0–3,7", "{0..3,7}"}) {
        EXPECT_EQ(RankSet::parse(set).value().toString(), "0-3,7") << set;
    }
    EXPECT_THAT(read("focus 0:3\non 3-1 where"), AllOf(HasSubstr("s:1: \"0:3\" is not a rank set. Write"),
                                                       HasSubstr("s:2: The range 3-1 runs backwards")));
}

TEST_F(Reading, SourceLooksBesideItsScriptAndNeverCircles) {
    write("über sicht/a", "source b\n");
    write("über sicht/b", "\nwhere");
    EXPECT_EQ(read("source \"über sicht/a\""),
              "s:1: source \"über sicht/a\"|über sicht/a:1: source b|über sicht/b:2: where");
    write("über sicht/b", "source ../s\nend");
    EXPECT_THAT(read("repeat 2\nsource über sicht/a\nend"),
                AllOf(HasSubstr("b:1: über sicht/../s is being read already"), HasSubstr("b:2: This `end`")));
}

TEST_F(Reading, ABadExIsRefusedOnlyWhereItWouldCostAQueue) {
    arguments.script = {{false, "repeat 2"}, {false, "nxet"}, {false, "end"}};
    EXPECT_EQ(loaded(), "repeat 2|nxet");
    arguments.session.scheduler = "slurm";
    EXPECT_THAT(loaded(), HasSubstr("-ex nxet: Unknown command"));
}

TEST_F(Reading, AConfigurationsVersionIsExplained) {
    const auto said = [](const std::string& text) {
        write("c.toml", text);
        const auto config = readConfig("c.toml", {"ntasks"}, {});
        return config ? join(config->options, " ") : config.error().message;
    };
    EXPECT_EQ(said("\xEF\xBB\xBFversion = 1\r\n\tntasks = 4 "), "--ntasks=4");
    EXPECT_THAT(said("version = \"1\""), HasSubstr("without quotes. Write version = 1."));
    EXPECT_THAT(said("version = 2"), HasSubstr("Use a newer one"));
}

TEST(ScriptWords, TakeNoPrefixFromOlderCommands) {
    for (const auto& [typed, name] : {std::pair{"r", "restart"},
                                      {"re", "restart"},
                                      {"com", "compare"},
                                      {"comm", "commands"},
                                      {"en", "enable"},
                                      {"sl", "slice"},
                                      {"i lo", "info locals"}}) {
        EXPECT_EQ(findCommand(typed).value().spec->name, name);
    }
}

TEST(Operands, AreWhatAConditionCompares) {
    using syntax::operandsOf;
    EXPECT_THAT(operandsOf("a(i, j) > 1.5d0 .AND. (n /= m .or. .not. done)"),
                ElementsAre("a(i, j)", "n", "m", "done"));
    EXPECT_THAT(operandsOf("p->x <= (int)y[i < 2] && !(k << 1 == -3)"),
                ElementsAre("p->x", "(int)y[i < 2]", "k << 1"));
    EXPECT_THAT(operandsOf("(a + b) * (c) != x && x == x && s == \"<\""),
                ElementsAre("(a + b) * (c)", "x", "s"));
    EXPECT_THAT(operandsOf("n++ < 3 || (m = 2)"), ElementsAre());
    EXPECT_THAT(operandsOf("()"), ElementsAre());
}

} // namespace
} // namespace rankdbg::cli
