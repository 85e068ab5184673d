#include "io/descendants.hpp"

#include "base/text.hpp"
#include "io/process_facts.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <unistd.h>

namespace rankdbg::io {
namespace {

struct ProcessStatus {
    int pid = 0;
    int parent = 0;
    int group = 0;
    bool alive = false;
    std::uint64_t startTime = 0;
};

std::optional<ProcessStatus> statusOf(int pid) {
    // Positions in proc(5)'s list, counted from the field after the name.
    constexpr std::size_t state = 0;
    constexpr std::size_t parent = 1;
    constexpr std::size_t group = 2;
    constexpr std::size_t threads = 17;
    constexpr std::size_t startTime = 19;
    const auto fields = statFieldsIn("/proc/" + std::to_string(pid));
    if (fields.size() <= startTime) {
        return std::nullopt;
    }
    // A process whose main thread has ended shows as a zombie while its other threads run on.
    const bool ended = (fields[state] == "Z" || fields[state] == "X") && parseInt(fields[threads]) <= 1;
    return ProcessStatus{.pid = pid,
                         .parent = parseInt(fields[parent]).value_or(0),
                         .group = parseInt(fields[group]).value_or(0),
                         .alive = !ended,
                         .startTime = std::stoull(fields[startTime])};
}

std::multimap<int, ProcessStatus> processesByParent() {
    std::multimap<int, ProcessStatus> byParent;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        const auto pid = parseInt(entry.path().filename().string());
        if (const auto status = pid ? statusOf(*pid) : std::nullopt) {
            byParent.emplace(status->parent, *status);
        }
    }
    return byParent;
}

} // namespace

std::vector<int> liveDescendants(int ancestor) {
    auto byParent = processesByParent();
    std::vector<int> family{ancestor};
    std::vector<int> live;
    for (std::size_t next = 0; next < family.size(); ++next) {
        while (const auto child = byParent.extract(family[next])) {
            family.push_back(child.mapped().pid);
            if (child.mapped().alive) {
                live.push_back(child.mapped().pid);
            }
        }
    }
    return live;
}

void signalDescendants(int signal) {
    signalDescendantsOf(::getpid(), signal);
}

void signalDescendantsOf(int ancestor, int signal) {
    for (const int pid : liveDescendants(ancestor)) {
        ::kill(pid, signal);
    }
}

bool hasDescendants() {
    return !liveDescendants(::getpid()).empty();
}

bool processGroupLives(int group) {
    return std::ranges::any_of(processesByParent(), [&](const auto& process) {
        return process.second.alive && process.second.group == group;
    });
}

std::optional<std::uint64_t> processStartTime(int pid) {
    const auto status = statusOf(pid);
    return status && status->alive ? std::optional(status->startTime) : std::nullopt;
}

} // namespace rankdbg::io
