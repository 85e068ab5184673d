// The command line of a session.
#pragma once

#include "session/options.hpp"

namespace rankdbg::cli {

struct ScriptSource {
    bool isFile = false; // -x rather than -ex
    std::string text;
};

struct Arguments {
    session::Options session;
    std::vector<ScriptSource> script; // in the order given
    bool json = false;
    std::optional<std::string> answer; // --help and the like: print this, and start nothing
};

// An error is bad usage.
Result<Arguments> parseArguments(std::vector<std::string> words);

} // namespace rankdbg::cli
