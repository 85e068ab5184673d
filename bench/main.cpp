// rankdbg-bench [NAME...]: runs the named benchmarks, or all of them.

#include "bench/measure.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <sys/prctl.h>

int main(int argc, char** argv) try {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const auto& all = rankdbg::bench::benchmarks();
    const std::vector<std::string> chosen(argv + 1, argv + argc);
    for (const auto& name : chosen) {
        if (!all.contains(name)) {
            fmt::print(stderr, "There is no benchmark {}. These exist:\n", name);
            for (const auto& [known, run] : all) {
                fmt::print(stderr, "  {}\n", known);
            }
            return 2;
        }
    }
    for (const auto& [name, run] : all) {
        if (chosen.empty() || std::ranges::find(chosen, name) != chosen.end()) {
            fmt::print("\n== {}\n", name);
            run();
        }
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "rankdbg-bench: {}\n", error.what());
    return 1;
}
