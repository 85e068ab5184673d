// The JSON Lines protocol. Scripts rely on the lines that are spelled out here.
#include "api/json.hpp"
#include "model/ranks.hpp"
#include "syntax/commands/command_parser.hpp"

#include <gtest/gtest.h>

namespace rankdbg {
namespace {

Place halo() {
    return {.function = "halo", .file = "a.f90", .line = 41};
}

std::string recoded(std::string_view line) {
    const auto event = decodeEvent(line);
    return event ? encodeEvent(*event) : event.error().message;
}

void expectLine(const Event& event, const std::string& line) {
    EXPECT_EQ(encodeEvent(event), line);
    EXPECT_EQ(recoded(line), line);
}

TEST(EventJson, TellsOfTheJobAndItsRanks) {
    expectLine(event::Hello{}, R"({"type":"hello","protocol":1})");
    expectLine(event::Job{.scheduler = "slurm", .id = "12", .reason = "Resources"},
               R"({"type":"job","scheduler":"slurm","id":"12","state":"pending","reason":"Resources"})");
    expectLine(event::Stopped{ranks("0-3"), {.reason = StopReason::Breakpoint, .place = halo()}},
               R"({"type":"stopped","ranks":"0-3","reason":"breakpoint",)"
               R"("function":"halo","file":"a.f90","line":41})");
    expectLine(event::Exited{ranks("0-3"), {.code = 0}}, R"({"type":"exited","ranks":"0-3","code":0})");
    expectLine(event::Exited{ranks("1"), {.signal = "SIGKILL"}},
               R"({"type":"exited","ranks":"1","signal":"SIGKILL"})");
    expectLine(event::Output{ranks("2"), Stream::Stdout, "step 1\n"},
               R"({"type":"output","ranks":"2","stream":"stdout","text":"step 1\n"})");
    expectLine(event::Watch{{1}, "$rank", {{ranks("0"), ValueText{"0"}}, {ranks("1"), ValueText{"1"}}}},
               R"({"type":"watch","number":1,"expression":"$rank",)"
               R"("groups":[{"ranks":"0","value":"0"},{"ranks":"1","value":"1"}]})");
}

TEST(EventJson, GivesResultsAsGroups) {
    const auto result = [](const char* command, bool ok, const AnyReply& reply) {
        auto made = resultOf(Response<AnyReply>{reply, ok});
        made.command = command;
        return made;
    };
    expectLine(result("print nx", true,
                      reply::Values{{{ranks("0-6"), ValueText{"128"}}, {ranks("7"), ValueText{"127"}}}}),
               R"({"type":"result","command":"print nx","ok":true,"reply":"values",)"
               R"("groups":[{"ranks":"0-6","value":"128"},{"ranks":"7","value":"127"}]})");
    expectLine(result("print q", false,
                      reply::Values{{{ranks("0-7"), fail(ErrorKind::NoSymbol, "No symbol \"q\".")}}}),
               R"({"type":"result","command":"print q","ok":false,"error_kind":"no-symbol","reply":"values",)"
               R"("groups":[{"ranks":"0-7","error":"No symbol \"q\".","error_kind":"no-symbol"}]})");
    expectLine(
        result("status", true,
               reply::Statuses{{{ranks("0"), {RankState::Stopped}}, {ranks("1-7"), {RankState::Running}}}}),
        R"({"type":"result","command":"status","ok":true,"reply":"status",)"
        R"("groups":[{"ranks":"0","state":"stopped"},{"ranks":"1-7","state":"running"}]})");
    expectLine(result("where", true, reply::Stacks{{{ranks("0-7"), Backtrace{.frames = {Frame{halo()}}}}}}),
               R"({"type":"result","command":"where","ok":true,"reply":"stacks","groups":[{"ranks":"0-7",)"
               R"("frames":[{"function":"halo","file":"a.f90","line":41,"kind":"user"}],"level":0}]})");
}

TEST(EventJson, AResultThatDoesNotNameItsReplyLosesNoField) {
    for (const std::string fields :
         {R"()", R"(,"groups":[{"ranks":"0","value":"1","cut":true}])",
          R"(,"groups":[{"ranks":"0","value":"false"}],"variables":[{"name":"n","groups":[]}])",
          R"(,"groups":[{"ranks":"0","function":"f"}],"variables":[])",
          R"(,"groups":[{"ranks":"0","total":9}],"variables":[])",
          R"(,"groups":[{"ranks":"0"}],"variables":[{"name":"A","groups":[],"shell":"b"}])",
          R"(,"groups":[{"ranks":"0","state":"stopped","reason":"step","line":3,"inside":"MPI_Recv"}])",
          R"(,"groups":[{"ranks":"0","reason":"signal","signal":"SIGSEGV","host":"a"}])",
          R"(,"groups":[{"ranks":"0","line":3,"level":1}])",
          R"(,"groups":[{"ranks":"0","line":3,"thread":2}])", R"(,"groups":[{"ranks":"0","threads":[]}])",
          R"(,"groups":[{"ranks":"0","frames":[],"level":0,"threads":[]}])",
          R"(,"groups":[{"ranks":"0","statistics":{"count":1,"nan":0,"inf":0}}])",
          R"(,"groups":[{"ranks":"0","value":"1"}],"comparison":{"odd":[]})",
          R"(,"groups":[{"ranks":"0","pending":true}],"breakpoints":[])", R"(,"sources":[])",
          R"(,"names":["a"])", R"(,"running":"1")"}) {
        const auto line = R"({"type":"result","command":"c","ok":true)" + fields + '}';
        EXPECT_EQ(encodeScriptResult(std::get<event::CommandResult>(decodeEvent(line).value())), line);
    }
}

TEST(EventJson, TakesAnErrorKindOfANewerVersionForAnyFailure) {
    const auto event = decodeEvent(R"({"type":"result","ok":false,"error":"No.","error_kind":"weather"})");
    EXPECT_EQ(std::get<event::CommandResult>(event.value()).errorKind, ErrorKind::Failed);
}

TEST(EventJson, SpellsFieldsInSnakeCase) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, R"("seconds_left":60)",
                        encodeEvent(event::Job{.secondsLeft = 60}));
}

TEST(EventJson, StaysOneValidLineWhateverTheProgramPrints) {
    EXPECT_EQ(encodeEvent(event::Output{.text = std::string("\xff\0\r\n\xc3\xa9", 6)}),
              R"({"type":"output","ranks":"","stream":"stdout","text":")"
              "\xef\xbf\xbd\\u0000\\r\\n\xc3\xa9\"}");
}

TEST(EventJson, SkipsFieldsFromANewerVersion) {
    EXPECT_EQ(recoded(R"({"colour":"red","ranks":"1,0","type":"running"})"),
              R"({"type":"running","ranks":"0-1"})");
}

TEST(EventJson, RefusesWhatIsNoEvent) {
    for (const auto* line :
         {"", "[]", "{", "{}", R"({"type":"weather"})", R"({"type":"running","ranks":"x"})",
          R"({"type":"job","state":"asleep"})", R"({"type":"watch","groups":3})"}) {
        EXPECT_FALSE(decodeEvent(line)) << line;
    }
}

template <class... Alternatives>
std::vector<std::variant<Alternatives...>> oneOfEach(const std::variant<Alternatives...>& /*type*/) {
    return {Alternatives{}...};
}

// Two alternatives with one name would be read as the first of them.
TEST(Json, ReadsEveryEventAndRequestBackAsItself) {
    for (const auto& event : oneOfEach(Event{})) {
        EXPECT_EQ(decodeEvent(encodeEvent(event)).value().index(), event.index()) << encodeEvent(event);
    }
    for (const auto& reply : oneOfEach(AnyReply{})) {
        const auto line = encodeEvent(event::CommandResult{.reply = reply});
        EXPECT_EQ(std::get<event::CommandResult>(decodeEvent(line).value()).reply.index(), reply.index())
            << line;
    }
    for (const auto& command : oneOfEach(Command{})) {
        const auto line = encodeRequest(1, Request{command});
        EXPECT_EQ(decodeRequest(line, parseCommand).request.value().command.index(), command.index()) << line;
    }
}

TEST(RequestJson, TakesACommandAsTyped) {
    const std::string line = R"({"id":1,"command":"print nx"})";
    EXPECT_EQ(encodeRequest(1, "print nx"), line);
    const auto decoded = decodeRequest(line, parseCommand);
    EXPECT_EQ(decoded.id, "1");
    EXPECT_EQ(decoded.text, "print nx");
    EXPECT_EQ(std::get<command::Print>(decoded.request.value().command).expression, "nx");
}

TEST(RequestJson, TakesATypedRequest) {
    const auto request =
        decodeRequest(R"({"request":"break","file":"a b.f90","line":41,"stop":"single","ranks":"2"})",
                      parseCommand)
            .request;
    ASSERT_TRUE(request) << request.error().message;
    const auto& breakpoint = std::get<command::Break>(request->command);
    EXPECT_EQ(breakpoint.file, "a b.f90");
    EXPECT_EQ(breakpoint.line, 41);
    EXPECT_EQ(breakpoint.stop, StopMode::Single);
    EXPECT_EQ(request->ranks, "2");
}

TEST(RequestJson, PutsTheIdOnTheResultEvenOfABadRequest) {
    const auto decoded = decodeRequest(R"({"id":"a-1","command":"pirnt"})", parseCommand);
    EXPECT_FALSE(decoded.request);
    EXPECT_EQ(encodeResult({.command = decoded.text, .ok = false}, decoded.id),
              R"({"type":"result","id":"a-1","command":"pirnt","ok":false,"reply":"none"})");
}

TEST(RequestJson, SaysWhatIsWrong) {
    for (const auto& [line, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"print nx", "A request is one line such as"},
             {"[1]", "neither"},
             {R"({"id":1})", "neither"},
             {R"({"command":7})", "must be string"},
             {R"({"request":"pritn"})", "Did you mean \"print\"?"},
             {R"({"request":"break","line":"41"})", "\"line\""},
             {R"({"request":"break","line":41.5})", "\"line\""},
             {R"({"request":"delete","breakpoints":[4294967297]})", "\"breakpoints\""},
             {R"({"request":"resume","motion":"leap"})", "unknown value \"leap\""},
         }) {
        const auto request = decodeRequest(line, parseCommand).request;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, message, request ? "accepted" : request.error().message)
            << line;
    }
}

} // namespace
} // namespace rankdbg
