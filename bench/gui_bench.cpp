// How long the window's thread is ever held. gui_load.cpp measures it, in a program of its own because
// the other benchmarks must build without Qt.

#include "bench/measure.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::bench {
namespace {

void gui() {
    const auto program = std::filesystem::canonical("/proc/self/exe").replace_filename("gui_load");
    if (!std::filesystem::exists(program)) {
        fmt::print("The window is not built.\n");
        return;
    }
    Run load({program});
    for (std::string line; !line.starts_with("The longest of all");) {
        line = load.awaitLine("");
        fmt::print("{}\n", line);
    }
    load.awaitEnd();
}

const Benchmark entry("gui", gui);

} // namespace
} // namespace rankdbg::bench
