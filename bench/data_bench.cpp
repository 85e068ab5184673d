// How fast `stats` gets through an array: the agent's own code, reading this process as it reads a rank.

#include "agent/tally.hpp"
#include "bench/measure.hpp"

#include <fmt/core.h>
#include <numeric>
#include <unistd.h>

namespace rankdbg::bench {
namespace {

template <class T>
void measure(const char* name, const char* dtype, std::int64_t step) {
    std::vector<T> numbers(std::size_t{160'000'000} / sizeof(T));
    std::iota(numbers.begin(), numbers.end(), T{});
    const agent::ArrayLayout layout{reinterpret_cast<mi::Address>(numbers.data()),
                                    dtype,
                                    {{std::ssize(numbers) / step, step * std::int64_t{sizeof(T)}}}};
    const agent::ArrayReader reader(
        layout, ::getpid(), [](mi::Address, std::size_t) -> Task<Result<std::string>> {
            co_return fail("The system does not let a process read memory with process_vm_readv.");
        });
    io::Loop loop;
    std::vector<double> stats;
    std::vector<double> copies;
    for (int round = 0; round < 5; ++round) {
        stats.push_back(secondsOf([&] {
            if (const auto tally = loop.run(agent::tallyArray(loop, reader, layout, [] { return true; }));
                !tally) {
                throw std::runtime_error(tally.error().message);
            }
        }));
        copies.push_back(secondsOf([&] { std::copy(numbers.begin() + 1, numbers.end(), numbers.begin()); }));
    }
    const auto megabytes = static_cast<double>(numbers.size() * sizeof(T)) / 1e6;
    fmt::print("{:<26}{:>12.0f}{:>16.0f}\n", name, megabytes / static_cast<double>(step) / median(stats),
               megabytes / median(copies));
}

void data() {
    fmt::print("{:<26}{:>12}{:>16}\n", "One core, 160 MB", "stats MB/s", "memmove MB/s");
    measure<double>("real(8)", "f8", 1);
    measure<float>("real(4)", "f4", 1);
    measure<std::int32_t>("integer", "i4", 1);
    measure<double>("real(8), every other one", "f8", 2);
}

const Benchmark entry("data", data);

} // namespace
} // namespace rankdbg::bench
