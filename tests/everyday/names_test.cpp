// The names and arguments of the commands that GDB has too.
#include "api/json.hpp"
#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

#include <gmock/gmock.h>
#include <set>

namespace rankdbg {
namespace {

using namespace command;
using testing::HasSubstr;
using Names = std::vector<std::string_view>;

// Every command of the first release.
constexpr std::string_view released =
    "focus,on,group,status,break,tbreak,watch,trace,catch throw,catch syscall,delete,enable,disable,ignore,"
    "info breakpoints,set stop,continue,next,step,finish,until,interrupt,wait,where,up,down,frame,info "
    "threads,"
    "thread,failures,list,print,info locals,info args,info "
    "sources,display,undisplay,assert,why,queues,compare,"
    "stats,dump,slice,expand,set variable,snapshot,commands,repeat,while,if,else,end,source,echo,sleep,"
    "set timeout,env,limits,input,restart,detach,set output,gdb,help,quit";
constexpr std::string_view releasedAliases =
    "b=break,br=break,tb=tbreak,wa=watch,d=delete,en=enable,dis=disable,disa=disable,c=continue,cont="
    "continue,"
    "fg=continue,n=next,s=step,fin=finish,u=until,bt=where,backtrace=where,f=frame,t=thread,l=list,li=list,"
    "p=print,disp=display,h=help,q=quit,exit=quit,i=info";

// The word that a prefix named in that release, by that release's rule.
std::optional<std::string_view> named(std::string_view prefix, const Names& words) {
    std::set<std::string_view> matches;
    std::ranges::copy_if(words, std::inserter(matches, matches.end()),
                         [&](auto word) { return word.starts_with(prefix); });
    if (matches.contains(prefix)) {
        return prefix;
    }
    if (matches.size() > 1) {
        std::erase_if(matches,
                      [](auto word) { return word == "commands" || word == "repeat" || word == "sleep"; });
    }
    return matches.size() == 1 ? std::optional(*matches.begin()) : std::nullopt;
}

std::vector<std::string> prefixesNaming(std::string_view word, const Names& words) {
    std::vector<std::string> prefixes;
    for (std::size_t length = 1; length <= word.size(); ++length) {
        if (named(word.substr(0, length), words) == word) {
            prefixes.emplace_back(word.substr(0, length));
        }
    }
    return prefixes;
}

std::string nameFor(const std::string& line) {
    const auto found = findCommand(line);
    return found ? std::string(found->spec->name) : found.error().message;
}

TEST(ReleasedPrefixes, AllKeepTheirCommands) {
    Names firstWords;
    std::map<std::string_view, Names> secondWords;
    for (const auto name : split(released, ',')) {
        firstWords.push_back(splitWord(name).first);
        secondWords[splitWord(name).first].push_back(splitWord(name).second);
    }
    int tried = 0;
    for (const auto name : split(released, ',')) {
        const auto [first, second] = splitWord(name);
        auto leads = prefixesNaming(first, firstWords);
        for (const auto alias : split(releasedAliases, ',')) {
            const auto sides = split(alias, '=');
            std::erase(leads, sides.front());
            leads.insert(leads.end(), sides.back() == first ? 1 : 0, std::string(sides.front()));
        }
        for (const auto& lead : leads) {
            for (const auto& rest :
                 second.empty() ? std::vector<std::string>(1) : prefixesNaming(second, secondWords[first])) {
                EXPECT_EQ(nameFor((lead + ' ').append(rest)), name) << lead << ' ' << rest;
                ++tried;
            }
        }
    }
    EXPECT_GT(tried, 400);
}

TEST(GdbCommands, AreReadAsGdbReadsThem) {
    for (const auto& [line, command] : std::vector<std::pair<const char*, Command>>{
             {"pt struct cell", DescribeType{"struct cell", true}},
             {"x/4xw &n", Examine{"&n", "4xw"}},
             {"x", Examine{}},
             {R"(printf "a, \"%d\"\n", f(1, 2))", Printf{"a, \"%d\"\n", {"f(1, 2)"}}},
             {"cond 2 n > 1", SetCondition{{2}, "n > 1"}},
             {"adv 12 &", Resume{.motion = Motion::Advance, .location = "12", .background = true}},
             {"si 3", Resume{.motion = Motion::Stepi, .count = 3}},
             {"skip -rfu ^std::", Skip{.functionPattern = "^std::"}},
             {"skip file", Skip{.file = ""}},
             {"skip delete 1-2", Skip{.action = SkipAction::Delete, .numbers = {1, 2}}},
             {"rbreak ns::f", BreakMatching{"ns::f"}},
             {"rbreak a.c:^f", BreakMatching{"^f", "a.c"}},
             {"handle SIGUSR1 nos 14 pass", Handle{{"SIGUSR1", "14"}, {"nostop", "pass"}}},
             {"dir a:b 'c d'", Directory{{"a", "b", "c d"}}},
             {"set substitute-path /a /b", SubstitutePath{"/a", "/b"}},
             {"set sub /a /b", SubstitutePath{"/a", "/b"}},
             {"unset substitute-path", SubstitutePath{}},
             {"disas /s f,+8", Disassemble{{"f", "+8"}, "s"}},
             {"bt -full 3", Where{.count = 3, .locals = true}},
             {"display/x n", Display{"n", "x"}},
             {"i r rip", Info{Subject::Registers, "rip"}},
             {"info module var -m grid ^n", ListModules{true, "grid", "^n"}},
             {"set $mine = $rank*10", Assign{"$mine = $rank*10"}},
         }) {
        const auto request = parseCommand(line);
        ASSERT_TRUE(request) << line << ": " << request.error().message;
        const auto json = encodeRequest(1, {command});
        EXPECT_EQ(encodeRequest(1, *request), json) << line;
        EXPECT_EQ(encodeRequest(1, decodeRequest(json, parseCommand).request.value()), json) << line;
    }
}

TEST(GdbCommands, RefuseBadArguments) {
    for (const auto& [line, message] : std::vector<std::pair<const char*, const char*>>{
             {"x/4q p", "not a format"},
             {"x/99999999999x p", "The count is 1 to"},
             {"printf \"%d %d\", n", "takes 2 value(s)"},
             {"printf \"%n\", p", "cannot convert %n"},
             {"printf \"%99999d\", n", "cannot convert"},
             {"printf \"open", "closing quote"},
             {"advance", "Usage: advance"},
             {"bt 0", "Usage: where"},
             {"skip delete ,", "not a number"},
             {"directory :", "Usage: directory"},
             {"set substitute-path /a", "Usage: set substitute-path"},
         }) {
        const auto request = parseCommand(line);
        ASSERT_FALSE(request) << line;
        EXPECT_THAT(request.error().message, HasSubstr(message));
    }
}

TEST(GdbCommands, ThatRankdbgLacksArePointedToAndNeverGuessed) {
    for (const char* line :
         {"jump 12", "return", "output n", "info types", "set print pretty", "catch fork", "run", "clear"}) {
        EXPECT_THAT(nameFor(line),
                    testing::AllOf(HasSubstr("`gdb TEXT`"), testing::Not(HasSubstr("Did you mean"))));
    }
}

} // namespace
} // namespace rankdbg
