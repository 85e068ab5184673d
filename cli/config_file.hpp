// A --config file: TOML whose keys are the long options, and `command` for the launch line.
#pragma once

#include "model/result.hpp"

#include <vector>

namespace rankdbg::cli {

struct Config {
    std::vector<std::string> options; // as they would be typed
    std::vector<std::string> command;
};

Result<Config> readConfig(const std::string& path, const std::vector<std::string>& valueOptions,
                          const std::vector<std::string>& flags);

} // namespace rankdbg::cli
