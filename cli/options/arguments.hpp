// The command line of a session.
#pragma once

#include "session/options.hpp"

namespace rankdbg::cli {

struct ScriptSource {
    bool isFile = false; // -x rather than -ex
    std::string text;
};

enum class Action { Launch, Attach, Jobs, Cleanup, Doctor };

struct Arguments {
    Action action = Action::Launch;
    session::Options session;
    std::vector<ScriptSource> script; // in the order given
    bool checkOnly = false;
    std::vector<std::string> reports;
    std::optional<std::string> junit;
    bool reportEnvironment = false;
    std::optional<std::chrono::milliseconds> snapshotBefore;
    std::optional<bool> labels;
    std::optional<std::string> savedReport; // to look at, in the place of a job
    bool json = false;
    bool serve = false;
    bool inside = false;
    bool dryRun = false;
    bool site = false;
    std::optional<std::string> folder;
    std::vector<std::string> environment; // NAME=VALUE
    std::optional<std::string> answer;    // --help and the like: print this, and start nothing
};

// Whether the launcher's output is passed on as it is, in the place of the ranks' labelled lines.
bool keepsOutput(const Arguments& arguments);

// Set for the session that --inside runs, which gets its caller's command line.
constexpr const char* insideVariable = "RANKDBG_INSIDE";

// Takes the words after the program's name. An error is bad usage.
Result<Arguments> parseArguments(std::vector<std::string> words);

} // namespace rankdbg::cli
