// --inside: the session runs on the job's first node, and the login node calls it there. Only the
// session's standard streams cross that link, so every front end works unchanged.
#pragma once

#include "cli/options/arguments.hpp"

namespace rankdbg::cli::inside {

// The first byte of each frame. An empty frame is a heartbeat.
enum class Kind : char {
    Argument = 'a', // one for each word of the command line
    Terminal = 't', // "ROWS COLUMNS": before Start it asks for a terminal, later it resizes that
    Start = 'g',
    Input = 'i', // empty at the end of input
    InputTaken = 'k',
    Signal = 's',
    Output = 'o',
    Errors = 'e',
    Exit = 'x',
};

inline std::string frame(Kind kind, std::string_view bytes = {}) {
    return static_cast<char>(kind) + std::string(bytes);
}

// The host adds this to the name of the contact file, for the one in which it says where it listens.
constexpr const char* answerSuffix = ".node";

// On the login node: submits the job, and joins our standard streams to its session's.
int call(const Arguments& arguments, const std::vector<std::string>& words);
// The job's command: waits for that call, and runs the session.
int host(const std::string& contactFile);

} // namespace rankdbg::cli::inside
