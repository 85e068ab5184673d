// How fast `stats` and `sum` get through an array: the agent's own code, reading this process as it reads a
// rank.

#include "bench/measure.hpp"
#include "values/arrays/statistics.hpp"
#include "values/intrinsics.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <sys/uio.h>
#include <unistd.h>

namespace rankdbg::bench {
namespace {

class OwnMemory : public symbols::Memory {
public:
    void read(symbols::Address address, std::span<char> to) override {
        const iovec local{to.data(), to.size()};
        const iovec remote{reinterpret_cast<void*>(address), to.size()}; // NOLINT(performance-no-int-to-ptr)
        if (::process_vm_readv(::getpid(), &local, 1, &remote, 1, 0) != std::ssize(to)) {
            symbols::unavailable("The system does not let a process read memory with process_vm_readv.");
        }
    }
    void write(symbols::Address /*address*/, std::string_view /*bytes*/) override {
        symbols::unavailable("It is only read.");
    }
};

template <class T>
void measure(const char* name, const char* dtype, std::int64_t step) {
    constexpr int period = 8;
    std::vector<T> numbers(std::size_t{1'000'000'000} / sizeof(T));
    std::ranges::generate(numbers, [next = 0]() mutable { return static_cast<T>(++next % period); });
    const values::Value array{values::Element::ofDtype(dtype).value_or(values::Element()),
                              {{1, std::ssize(numbers) / step, step * std::int64_t{sizeof(T)}}},
                              std::make_shared<OwnMemory>(),
                              reinterpret_cast<symbols::Address>(numbers.data())};
    std::vector<double> stats;
    std::vector<double> sums;
    std::vector<double> scans;
    for (int round = 0; round < 5; ++round) {
        stats.push_back(secondsOf([&] { values::statisticsOf(array, {}); }));
        sums.push_back(secondsOf([&] { values::callIntrinsic("sum", {{"", array}}, {}); }));
        scans.push_back(secondsOf([&] {
            if (std::memcmp(numbers.data(), numbers.data() + period, (numbers.size() - period) * sizeof(T)) !=
                0) {
                throw std::runtime_error("The numbers do not repeat.");
            }
        }));
    }
    const auto megabytes = static_cast<double>(numbers.size() * sizeof(T)) / 1e6;
    const auto read = megabytes / static_cast<double>(step);
    fmt::print("{:<26}{:>12.0f}{:>12.0f}{:>16.0f}\n", name, read / median(stats), read / median(sums),
               megabytes / median(scans));
}

void data() {
    fmt::print("{:<26}{:>12}{:>12}{:>16}\n", "One core, 1 GB", "stats MB/s", "sum MB/s", "memcmp MB/s");
    measure<double>("real(8)", "f8", 1);
    measure<float>("real(4)", "f4", 1);
    measure<std::int32_t>("integer", "i4", 1);
    measure<double>("real(8), every other one", "f8", 2);
}

const Benchmark entry("data", data);

} // namespace
} // namespace rankdbg::bench
