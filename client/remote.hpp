// How a front end runs `rankdbg serve` on another machine.
#pragma once

#include <string>
#include <vector>

namespace rankdbg::client {

struct Remote {
    std::string host;    // [USER@]HOST
    std::string folder;  // empty: the home folder
    std::string rankdbg; // empty: the one on the host's PATH
};

std::vector<std::string> rankdbgThroughSsh(const Remote& remote, const std::vector<std::string>& arguments);
std::vector<std::string> serveThroughSsh(const Remote& remote, const std::vector<std::string>& arguments);

} // namespace rankdbg::client
