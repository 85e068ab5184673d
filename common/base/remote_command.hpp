// How a front end runs rankdbg on another machine.
#pragma once

#include <string>
#include <vector>

namespace rankdbg {

struct Remote {
    std::string host;    // [USER@]HOST
    std::string folder;  // empty: the home folder
    std::string rankdbg; // empty: the one on the host's PATH
    std::string grace;   // the seconds for which the session outlives a dropped connection; empty: none
};

// `options` are ssh's own.
std::vector<std::string> rankdbgThroughSsh(const Remote& remote, const std::vector<std::string>& arguments,
                                           const std::vector<std::string>& options = {});
// The arguments of this machine's rankdbg that make it stand for `rankdbg ARGUMENTS` on the host. With
// `asks`, the front end answers ssh's questions.
std::vector<std::string> linkArguments(const Remote& remote, bool asks,
                                       const std::vector<std::string>& arguments);

} // namespace rankdbg
