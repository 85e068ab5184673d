// Another process's memory through /proc, which also writes to its code. A debugger that traces the process
// hears nothing of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rankdbg::io {

std::optional<std::string> readProcess(int pid, std::uint64_t address, std::size_t size);
bool writeProcess(int pid, std::uint64_t address, std::string_view bytes);

} // namespace rankdbg::io
