// What the benchmarks share. Each prints its figures beside a baseline from the same run.
#pragma once

#include "io/fd.hpp"

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rankdbg::bench {

using Words = std::vector<std::string>;

std::map<std::string, void (*)()>& benchmarks();
// A global of this type enters a benchmark under a name.
struct Benchmark {
    Benchmark(const std::string& name, void (*run)()) { benchmarks()[name] = run; }
};

double secondsOf(const std::function<void()>& work);
double median(std::vector<double> values);

// A command under measurement. Destroying it ends every process that it started.
class Run {
public:
    explicit Run(const Words& argv);
    ~Run();
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    void send(const std::string& line);
    // The next line of its output that holds the text. Throws if the output ends first.
    std::string awaitLine(const std::string& text);
    // For output that is not in lines: all of it up to the end of the text.
    std::string awaitText(const std::string& text);
    // For `rankdbg serve`: gives the command's result, and throws unless that is ok.
    std::string request(const std::string& command);
    void awaitEnd();

private:
    bool read();

    io::Fd input_;
    io::Fd output_;
    std::string unread_;
};

// The proportional set size, in MB, of the processes with these names that this program started.
double megabytesOf(const Words& names);
// The most that they ever had resident.
double peakMegabytesOf(const std::string& name);
// The processor time that they have used.
double cpuSecondsOf(const Words& names);

} // namespace rankdbg::bench
