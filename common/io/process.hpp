// Starting other programs. Arguments go to exec as they are: no shell ever reads them.
#pragma once

#include "base/exit.hpp"
#include "base/result.hpp"
#include "io/loop.hpp"

#include <map>
#include <string>
#include <vector>

namespace rankdbg::io {

struct Launch {
    std::vector<std::string> argv; // argv[0] is looked up on PATH
    // Changes to our environment; nullopt removes the variable.
    std::map<std::string, std::optional<std::string>> environment;
    // The child's descriptor and ours that it copies. It gets no others; 0 to 2 default to /dev/null.
    std::map<int, int> descriptors;
    // Out of reach of the terminal's Ctrl-C and hang-up.
    bool ownSession = true;
};

// Gives the child's pid. The caller reaps it, for example with Loop::onChildExit.
Result<int> spawn(const Launch& launch);

Exit exitOf(int waitStatus);
// "exit code 2" or "signal SIGKILL".
std::string describe(const Exit& exit);

struct Captured {
    Exit exit;
    std::string out;
    std::string err;
};
// Runs a short command to its end, and blocks meanwhile. Past the limit it kills it and fails.
Result<Captured> capture(Launch launch, Duration limit);

} // namespace rankdbg::io
