// What to start and where: the arguments of `rankdbg serve`, here or at the other end of ssh.
#pragma once

#include "model/result.hpp"

#include <string>
#include <vector>

namespace rankdbg::gui {

using Words = std::vector<std::string>;

struct Launch {
    std::string host;          // [USER@]HOST; empty for this machine
    std::string folder;        // empty: the current folder here, the home folder there
    std::string remoteRankdbg; // empty: the one on the host's PATH
    Words arguments;           // passed to serve untouched
    bool operator==(const Launch&) const = default;
};

// One of the options that come before the program, with the words that it was written in.
struct LeadingOption {
    std::string name;
    std::string value;
    Words words;
};

struct SplitArguments {
    std::vector<LeadingOption> options;
    Words rest; // from "--" or the program on
};
SplitArguments splitArguments(const Words& arguments);

// Takes the --remote options out of rankdbg-gui's arguments, and leaves all others to serve.
Result<Launch> parseLaunch(const Words& arguments);

// The process to run. `rankdbg` is the one on this machine.
Words serveCommand(const Launch& launch, const std::string& rankdbg);

// The same as a line for a shell, to show to the user.
std::string commandLine(const Launch& launch);

// Splits a line into words by the shell's quoting rules. Nothing is expanded.
Result<Words> splitShellWords(std::string_view line);

} // namespace rankdbg::gui
