// What the adapter adds to a step of 64 ranks, against the same step asked of `rankdbg serve` directly.

#include "bench/measure.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

namespace rankdbg::bench {
namespace {

constexpr int ranks = 64;
constexpr int steps = 40;
// A loop without MPI, so that no rank waits for another.
constexpr const char* place = "stencil::sweep";

class Editor {
public:
    explicit Editor(int threadLimit) {
        send("initialize", "");
        send("launch", fmt::format(R"("program":"{}","ranks":{},"grace":20000,"threadLimit":{})",
                                   io::installedFile("bin/rankdbg-example"), ranks, threadLimit));
        send("setFunctionBreakpoints", fmt::format(R"("breakpoints":[{{"name":"{}"}}])", place));
        send("configurationDone", "");
        awaitStop();
    }

    void step() {
        send("next", R"("threadId":1)");
        awaitStop();
    }

private:
    void send(std::string_view command, std::string_view arguments) {
        const auto message = fmt::format(R"({{"seq":{},"type":"request","command":"{}","arguments":{{{}}}}})",
                                         ++seq_, command, arguments);
        run_.send(fmt::format("Content-Length: {}\r\n\r\n{}", message.size() + 1, message)); // and a newline
    }

    void awaitStop() {
        const auto stop = run_.awaitText(R"("event":"stopped")");
        if (stop.find(R"("allThreadsStopped":true)") == std::string::npos) {
            throw std::runtime_error("Some ranks still run: " + stop);
        }
    }

    Run run_{{io::installedFile("bin/rankdbg"), "dap"}};
    int seq_ = 0;
};

// The processor time that the adapters have used. Unlike the clock, it holds on a busy machine too.
double adaptersMilliseconds() {
    double nanoseconds = 0;
    for (const int pid : io::liveDescendants(::getpid())) {
        if (io::readFile(fmt::format("/proc/{}/comm", pid)).value_or("") == "rankdbg-dap\n") {
            nanoseconds += std::stod(io::readFile(fmt::format("/proc/{}/schedstat", pid)).value());
        }
    }
    return nanoseconds / 1e6;
}

// The three jobs take each step in turn, so that a busy moment of the machine hits them alike.
void adapter() {
    Run direct({io::installedFile("bin/rankdbg"), "serve", "--grace=20000", "-n", std::to_string(ranks),
                io::installedFile("bin/rankdbg-example")});
    direct.request(fmt::format("break {}", place));
    direct.request("continue");
    Editor grouped(ranks / 2);
    Editor each(ranks);
    struct Row {
        const char* name;
        std::function<void()> step;
        std::vector<double> milliseconds;
        std::vector<double> added;
    };
    std::vector<Row> rows = {{"rankdbg serve", [&] { direct.request("next"); }},
                             {"the adapter, ranks grouped", [&] { grouped.step(); }},
                             {"the adapter, a thread a rank", [&] { each.step(); }}};
    const double before = adaptersMilliseconds();
    for (int step = 0; step < steps; ++step) {
        for (auto& row : rows) {
            row.milliseconds.push_back(1000 * secondsOf(row.step));
            row.added.push_back(row.milliseconds.back() - rows.front().milliseconds.back());
        }
    }
    fmt::print("A step of {} ranks, from the request to the stop. Medians of {} steps.\n"
               "{:<32}{:>8}{:>10}{:>9}\n",
               ranks, steps, "", "ms", "added ms", "x serve");
    for (const auto& row : rows) {
        fmt::print("{:<32}{:>8.1f}{:>10.1f}{:>9.2f}\n", row.name, median(row.milliseconds), median(row.added),
                   median(row.milliseconds) / median(rows.front().milliseconds));
    }
    fmt::print("An adapter uses {:.2f} ms of processor time a step.\n",
               (adaptersMilliseconds() - before) / (2 * steps));
}

const Benchmark entry("dap", adapter);

} // namespace
} // namespace rankdbg::bench
