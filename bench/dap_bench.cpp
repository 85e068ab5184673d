// What the adapter adds to a step of 64 ranks, against the same step asked of `rankdbg serve` directly.

#include "bench/measure.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

namespace rankdbg::bench {
namespace {

constexpr int ranks = 64;
constexpr int rounds = 3;
constexpr int steps = 100;
// A loop without MPI, so that no rank waits for another.
constexpr const char* place = "stencil::sweep";

template <class Step>
void addSteps(std::vector<double>& milliseconds, const Step& step) {
    for (int i = 0; i < steps; ++i) {
        milliseconds.push_back(1000 * secondsOf(step));
    }
}

void direct(std::vector<double>& milliseconds) {
    Run run({io::installedFile("bin/rankdbg"), "serve", "--grace=2000", "-n", std::to_string(ranks),
             io::installedFile("bin/rankdbg-example")});
    run.request(fmt::format("break {}", place));
    run.request("continue");
    addSteps(milliseconds, [&] { run.request("next"); });
}

void throughAdapter(std::vector<double>& milliseconds, int threadLimit) {
    Run run({io::installedFile("bin/rankdbg"), "dap"});
    int seq = 0;
    const auto send = [&](std::string_view command, std::string_view arguments) {
        const auto message = fmt::format(R"({{"seq":{},"type":"request","command":"{}","arguments":{{{}}}}})",
                                         ++seq, command, arguments);
        run.send(fmt::format("Content-Length: {}\r\n\r\n{}", message.size() + 1, message)); // and a newline
    };
    const auto awaitStop = [&] {
        const auto stop = run.awaitText(R"("event":"stopped")");
        if (stop.find(R"("allThreadsStopped":true)") == std::string::npos) {
            throw std::runtime_error("Some ranks still run: " + stop);
        }
    };
    send("initialize", "");
    send("launch", fmt::format(R"("program":"{}","ranks":{},"grace":2000,"threadLimit":{})",
                               io::installedFile("bin/rankdbg-example"), ranks, threadLimit));
    send("setFunctionBreakpoints", fmt::format(R"("breakpoints":[{{"name":"{}"}}])", place));
    send("configurationDone", "");
    awaitStop();
    addSteps(milliseconds, [&] {
        send("next", R"("threadId":1)");
        awaitStop();
    });
}

void adapter() {
    std::vector<double> plain;
    std::vector<double> grouped;
    std::vector<double> each;
    for (int round = 0; round < rounds; ++round) {
        direct(plain);
        throughAdapter(grouped, 32);
        throughAdapter(each, ranks);
    }
    fmt::print("A step of {} ranks, from the request to the stop. Medians of {} steps in {} jobs each.\n"
               "Target: the adapter adds at most 10 ms.\n{:<32}{:>8}{:>10}{:>9}\n",
               ranks, rounds * steps, rounds, "", "ms", "added ms", "x serve");
    for (const auto& [name, times] : {std::pair{"rankdbg serve", plain},
                                      {"the adapter, ranks grouped", grouped},
                                      {"the adapter, a thread a rank", each}}) {
        fmt::print("{:<32}{:>8.1f}{:>10.1f}{:>9.2f}\n", name, median(times), median(times) - median(plain),
                   median(times) / median(plain));
    }
}

const Benchmark entry("dap", adapter);

} // namespace
} // namespace rankdbg::bench
