// The example solver, as the benchmarks start it.
#pragma once

#include "bench/measure.hpp"
#include "io/files.hpp"

namespace rankdbg::bench {

constexpr const char* solverFunction = "stencil::sweep";

// The launch line, with `wrapper` before the program.
inline Words mpirun(int ranks, Words wrapper = {},
                    const Words& program = {io::installedFile("bin/rankdbg-example")}) {
    wrapper.insert(wrapper.begin(), {"mpirun", "--oversubscribe", "-n", std::to_string(ranks)});
    wrapper.insert(wrapper.end(), program.begin(), program.end());
    return wrapper;
}

// A wrapper that stops its rank in the function, says "arrived" and stays.
inline Words oneGdbEach(const std::string& function) {
    return {"gdb",
            "-nx",
            "-batch",
            "-ex",
            "break " + function,
            "-ex",
            "run",
            "-ex",
            "where",
            "-ex",
            "shell echo arrived; sleep 3600"};
}

// RANKDBG_BENCH_OPTIONS adds options, to try other settings than the default ones.
inline Words served(Words line) {
    line.insert(line.begin(), {"sh", "-c", "exec \"$0\" serve $RANKDBG_BENCH_OPTIONS \"$@\"",
                               io::installedFile("bin/rankdbg")});
    return line;
}

} // namespace rankdbg::bench
