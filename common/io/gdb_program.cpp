#include "io/gdb_program.hpp"

#include "base/durations.hpp"
#include "base/oldest_gdb.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

namespace rankdbg::io {

std::string versionLineOfGdb(std::string_view said) {
    said.remove_prefix(std::min(said.find("GNU gdb"), said.size()));
    return std::string(trim(said.substr(0, said.find('\n'))));
}

std::optional<int> majorVersionOfGdb(std::string_view said) {
    const auto line = versionLineOfGdb(said);
    const auto version = line.substr(line.rfind(' ') + 1);
    return parseInt(version.substr(0, version.find('.')));
}

std::optional<std::string> carriedGdb() {
    return findProgram(installedFile("lib/rankdbg/runtime/bin/gdb"));
}

std::string bestGdb(const std::string& own) {
    const auto carried = carriedGdb();
    if (!carried) {
        return own;
    }
    const auto run = capture({.argv = {own, "-nx", "--version"}}, durations::doctorVersion);
    return run && majorVersionOfGdb(run->out) >= oldestGdb ? own : *carried;
}

} // namespace rankdbg::io
