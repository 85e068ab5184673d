#include "agent/checks/memory_watch.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <set>
#include <unistd.h>

namespace rankdbg::agent {
namespace {

constexpr const char* nodesKills = "/proc/vmstat";

std::set<const MemoryWatch*> watchedRanks;
// For each file, the kills that came before us or have been explained. So a rank that the launcher kills
// after the kernel's victim is not taken for a victim too.
std::map<std::string, std::int64_t> killsKnown;

std::int64_t numberAfter(const std::string& path, const std::string& label) {
    const auto text = '\n' + io::readFile(path).value_or("");
    const auto at = text.find('\n' + label);
    return at == std::string::npos ? 0 : std::strtoll(&text[at + label.size() + 1], nullptr, 10);
}

std::int64_t killsIn(const std::string& path) {
    return numberAfter(path, "oom_kill ");
}

bool takeKill(const std::string& path) {
    const bool fresh = killsIn(path) > killsKnown[path];
    killsKnown[path] += fresh ? 1 : 0;
    return fresh;
}

// Without control groups, Slurm may still kill a job that it finds to be above this.
std::optional<std::int64_t> slurmsLimit(int pid) {
    auto environment = io::environmentOf(pid);
    const auto number = [&](const char* name) -> std::int64_t {
        return parseInt(environment[name]).value_or(0);
    };
    const auto megabytes =
        std::max(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE"));
    return megabytes > 0 ? std::optional(megabytes << 20) : std::nullopt;
}

} // namespace

MemoryGroup MemoryGroup::of(const std::string& membership, const std::string& mount) {
    constexpr std::int64_t noLimit = std::int64_t{1} << 60; // as version 1 writes it
    MemoryGroup group;
    for (const auto line : split(membership, '\n')) {
        const auto fields = split(line, ':');
        const bool old = fields.size() >= 3 && std::ranges::count(split(fields[1], ','), "memory") > 0;
        if (!old && (fields.size() < 3 || !fields[1].empty() || !group.killsFile.empty())) {
            continue;
        }
        const auto root = old ? mount + "/memory" : mount;
        std::filesystem::path path(line.substr(fields[0].size() + fields[1].size() + 2));
        // Version 1 counts a kill only in the victim's own group, and version 2 in those above too.
        group = {.killsFile = root + path.string() + (old ? "/memory.oom_control" : "/memory.events")};
        for (bool last = false; !last; path = path.parent_path()) {
            last = path == path.parent_path();
            const auto limit =
                numberAfter(root + path.string() + (old ? "/memory.limit_in_bytes" : "/memory.max"), "");
            if (limit > 0 && limit < group.limit.value_or(noLimit)) {
                group = {limit, old ? group.killsFile : root + path.string() + "/memory.events"};
            }
        }
    }
    return group;
}

MemoryWatch::~MemoryWatch() {
    watchedRanks.erase(this);
}

void MemoryWatch::start() {
    group_ =
        MemoryGroup::of(io::readFile(fmt::format("/proc/{}/cgroup", pid_)).value_or(""), "/sys/fs/cgroup");
    schedulersLimit_ = slurmsLimit(pid_);
    for (const auto& path : {group_.killsFile, std::string(nodesKills)}) {
        if (!killsKnown.contains(path)) {
            killsKnown[path] = killsIn(path);
        }
    }
    watchedRanks.insert(this);
    sample();
}

void MemoryWatch::sample() {
    const auto sizes = io::readFile(fmt::format("/proc/{}/statm", pid_)).value_or("");
    const std::int64_t now =
        std::int64_t{parseInt(splitWord(splitWord(sizes).second).first).value_or(0)} * ::getpagesize();
    const bool grows = now > resident_ + resident_ / 100;
    resident_ = now > 0 ? now : resident_; // one that is dying has none
    timer_.start(grows ? durations::growingRankLook : durations::rankSizeLook, [this] { sample(); });
}

std::string MemoryWatch::againstOthers() const {
    std::vector<std::int64_t> sizes;
    for (const auto* other : watchedRanks) {
        sizes.insert(sizes.end(), other != this ? 1 : 0, other->resident_);
    }
    if (sizes.empty()) {
        return "";
    }
    const auto [least, most] = std::ranges::minmax(sizes);
    const auto range = formatBytes(least) == formatBytes(most)
                           ? formatBytes(most)
                           : formatBytes(least) + " to " + formatBytes(most);
    return sizes.size() == 1
               ? fmt::format(" The other rank on its node had {}.", range)
               : fmt::format(" The other {} ranks on its node had {} each.", sizes.size(), range);
}

std::optional<event::Finding> MemoryWatch::end(bool killed) {
    timer_.cancel();
    if (!killed || !watchedRanks.contains(this)) {
        return std::nullopt;
    }
    std::int64_t total = 0;
    bool largest = true;
    for (const auto* other : watchedRanks) {
        total += other->resident_;
        largest = largest && other->resident_ <= resident_;
    }
    const bool certain = takeKill(group_.killsFile);
    const bool onNode = takeKill(nodesKills);
    if (!certain && !onNode && !(largest && schedulersLimit_ && total > *schedulersLimit_)) {
        return std::nullopt;
    }
    const auto cause = certain  ? "The kernel has killed it for want of memory."
                       : onNode ? "It was killed, probably for want of memory, since the kernel has killed a "
                                  "process on its node for that."
                                : "It was killed, probably by Slurm, since the ranks on its node had more "
                                  "memory than the job asked for.";
    const auto limit = certain || onNode ? group_.limit : schedulersLimit_;
    return event::Finding{
        .kind = check::nameOfKind(check::Kind::OutOfMemory),
        .severity = certain ? Severity::Error : Severity::Warning,
        .ranks = RankSet(rank_),
        .text =
            fmt::format("{} When last seen it had {}, against {}.{} Ask for more memory or fewer ranks a "
                        "node, or see with "
                        "--check-memory and `heap` what grows.",
                        cause, formatBytes(resident_),
                        limit ? "a limit of " + formatBytes(*limit)
                              : "the node's " + formatBytes(numberAfter("/proc/meminfo", "MemTotal:") * 1024),
                        againstOthers())};
}

} // namespace rankdbg::agent
