#include "bench/measure.hpp"

#include "api/json.hpp"
#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/process_facts.hpp"
#include "io/streams.hpp"

#include <array>
#include <csignal>
#include <filesystem>
#include <poll.h>
#include <sys/wait.h>

namespace rankdbg::bench {
namespace {

constexpr const char* markVariable = "RANKDBG_BENCH";

// From a line such as "Pss: 512 kB".
double megabytesIn(const std::string& path, std::string_view label) {
    const auto text = io::readFile(path).value_or("");
    return std::stod(text.substr(text.find(label) + label.size())) / 1024;
}

// Over the folder in /proc of each process with such a name that this program started.
double sumOver(const Words& names, double (*read)(const std::string& folder)) {
    const auto mark = std::string(markVariable) + '=' + std::to_string(::getpid()) + '\0';
    double sum = 0;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto file = [&](const char* own) { return io::readFile(entry.path() / own).value_or(""); };
        if (std::ranges::find(names, trim(file("comm"))) != names.end() &&
            file("environ").find(mark) != std::string::npos) {
            sum += read(entry.path());
        }
    }
    return sum;
}

} // namespace

std::map<std::string, void (*)()>& benchmarks() {
    static std::map<std::string, void (*)()> all;
    return all;
}

double secondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

Run::Run(const Words& argv) {
    auto input = io::makePipe();
    auto output = io::makePipe();
    // PYTHONUNBUFFERED would slow the baseline: see mi/connection.cpp.
    const auto pid =
        io::spawn({.argv = argv,
                   .environment = {{markVariable, std::to_string(::getpid())}, {"PYTHONUNBUFFERED", {}}},
                   .descriptors = {{0, input.read.get()}, {1, output.write.get()}}});
    if (!pid) {
        throw std::runtime_error(pid.error().message);
    }
    input_ = std::move(input.write);
    output_ = std::move(output.read);
}

Run::~Run() {
    // Politely first, so that a launcher removes its files.
    io::signalDescendants(SIGTERM);
    for (int ticks = 0; io::hasDescendants(); ++ticks) {
        if (ticks > 250) {
            io::signalDescendants(SIGKILL);
        }
        ::poll(nullptr, 0, 20);
    }
    while (::waitpid(-1, nullptr, WNOHANG) > 0) {
    }
}

void Run::send(const std::string& line) {
    io::writeAll(input_.get(), line + '\n');
}

bool Run::read() {
    std::array<char, 65536> buffer{};
    const auto count = ::read(output_.get(), buffer.data(), buffer.size());
    unread_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return count > 0;
}

std::string Run::awaitLine(const std::string& text) {
    for (;;) {
        for (auto end = unread_.find('\n'); end != std::string::npos; end = unread_.find('\n')) {
            auto line = unread_.substr(0, end);
            unread_.erase(0, end + 1);
            if (line.find(text) != std::string::npos) {
                return line;
            }
        }
        if (!read()) {
            throw std::runtime_error("The command ended before it wrote " + text);
        }
    }
}

std::string Run::awaitText(const std::string& text) {
    while (unread_.find(text) == std::string::npos) {
        if (!read()) {
            throw std::runtime_error("The command ended before it wrote " + text);
        }
    }
    auto upTo = unread_.substr(0, unread_.find(text) + text.size());
    unread_.erase(0, upTo.size());
    return upTo;
}

std::string Run::request(const std::string& command) {
    send(encodeRequest(1, command));
    auto result = awaitLine(R"({"type":"result")");
    if (result.find(R"("ok":true)") == std::string::npos) {
        throw std::runtime_error(result);
    }
    return result;
}

void Run::awaitEnd() {
    while (read()) {
    }
}

double megabytesOf(const Words& names) {
    return sumOver(names,
                   [](const std::string& folder) { return megabytesIn(folder + "/smaps_rollup", "\nPss:"); });
}

double peakMegabytesOf(const std::string& name) {
    return sumOver({name},
                   [](const std::string& folder) { return megabytesIn(folder + "/status", "VmHWM:"); });
}

double cpuSecondsOf(const Words& names) {
    return sumOver(names, [](const std::string& folder) {
        constexpr std::size_t userTime = 11; // the system time follows
        const auto fields = io::statFieldsIn(folder);
        return (std::stod(fields.at(userTime)) + std::stod(fields.at(userTime + 1))) /
               static_cast<double>(::sysconf(_SC_CLK_TCK));
    });
}

} // namespace rankdbg::bench
