// What to start and where: the arguments of `rankdbg serve`, here or at the other end of ssh.
#pragma once

#include "base/result.hpp"

#include <string>
#include <vector>

namespace rankdbg::gui {

using Words = std::vector<std::string>;

enum class Target { NewJob, RunningJob, Cores, Report };

struct Launch {
    std::string host;          // [USER@]HOST; empty for this machine
    std::string folder;        // empty: the current folder here, the home folder there
    std::string remoteRankdbg; // empty: the one on the host's PATH
    Words arguments;           // rankdbg's own
    Target target = Target::NewJob;
    std::string title;   // for people to recognise it by
    std::string program; // what its breakpoints and watches are remembered under; empty if that is unknown
    std::string remoteGrace; // the seconds for which a dropped connection may be made again; empty: none
};

// The process that answers one question: rankdbg with `lead` before the launch's arguments. It never asks for
// a password, since it runs while the user types. `rankdbg` is the one on this machine.
Words commandFor(const Launch& launch, const std::string& rankdbg, Words lead);
// The process that speaks for the launch's session.
Words sessionCommandFor(const Launch& launch, const std::string& rankdbg);

// The launch as a line for a shell, to show to the user.
std::string commandLine(const Launch& launch);

// Splits a line into words by the shell's quoting rules. Nothing is expanded.
Result<Words> splitShellWords(std::string_view line);

} // namespace rankdbg::gui
