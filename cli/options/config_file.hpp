// A --config file: TOML whose keys are the long options, and `command` for the launch line.
#pragma once

#include "base/result.hpp"

#include <optional>
#include <vector>

namespace rankdbg::cli {

// Long names without their dashes. A flag has no value.
using Settings = std::vector<std::pair<std::string, std::optional<std::string>>>;

struct Config {
    std::vector<std::string> options; // as they would be typed
    std::vector<std::string> command;
    Settings forGui;
};

Result<Config> readConfig(const std::string& path, const std::vector<std::string>& valueOptions,
                          const std::vector<std::string>& flags);
// What readConfig reads back as these.
std::string configText(const Settings& options, const std::vector<std::string>& command);

} // namespace rankdbg::cli
