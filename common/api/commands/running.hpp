// The commands that run and stop ranks.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(Motion, Continue, Next, Step, Finish, Until, Advance, Stepi, Nexti)

namespace command {

struct Resume {
    static constexpr std::string_view name = "resume";
    static constexpr Traits traits = {.needsProcesses = true, .resumes = true, .waits = true};
    using Reply = reply::Waited;
    Motion motion = Motion::Continue;
    std::optional<std::string> location; // for Until and Advance
    int count = 1;                       // for Next, Step, Stepi and Nexti
    bool background = false;             // return at once; stops then come as events
    bool suppress = false;               // first leave out the findings that the ranks stand at
};
BOOST_DESCRIBE_STRUCT(Resume, (), (motion, location, count, background, suppress))

struct Interrupt {
    static constexpr std::string_view name = "interrupt";
    static constexpr Traits traits = {.endsWait = true};
    using Reply = reply::Waited;
    bool background = false;
    bool abandon = false; // also gives up the request that is under way, as Ctrl-C does
};
BOOST_DESCRIBE_STRUCT(Interrupt, (), (background, abandon))

struct Wait {
    static constexpr std::string_view name = "wait";
    static constexpr Traits traits = {.waits = true};
    using Reply = reply::Waited;
};
BOOST_DESCRIBE_STRUCT(Wait, (), ())

// What breakpoints stop unless they say otherwise. Without a mode it shows the current one.
struct SetStopMode {
    static constexpr std::string_view name = "stop-mode";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::optional<StopMode> stop;
};
BOOST_DESCRIBE_STRUCT(SetStopMode, (), (stop))

BOOST_DEFINE_ENUM_CLASS(SkipAction, Add, Delete, Enable, Disable, List)

// What `step` passes over. An empty function or file is the selected frame's; no numbers means all entries.
struct Skip {
    static constexpr std::string_view name = "skip";
    static constexpr Traits traits = {};
    using Reply = reply::Values;
    SkipAction action = SkipAction::Add;
    std::optional<std::string> function;
    std::optional<std::string> functionPattern; // a regular expression
    std::optional<std::string> file;
    std::optional<std::string> filePattern; // a glob
    std::vector<int> numbers;
};
BOOST_DESCRIBE_STRUCT(Skip, (), (action, function, functionPattern, file, filePattern, numbers))

// Without actions it shows what happens at these signals.
struct Handle {
    static constexpr std::string_view name = "handle";
    static constexpr Traits traits = {};
    using Reply = reply::Values;
    std::vector<std::string> names; // Qt makes the word `signals` a macro
    std::vector<std::string> actions;
};
BOOST_DESCRIBE_STRUCT(Handle, (), (names, actions))

} // namespace command
} // namespace rankdbg
