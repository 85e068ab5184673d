#include "session/control/failures.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

Groups<Failure> groupFailures(const RankTable& table, const Groups<Label>& hosts) {
    Merger<Failure> merger;
    for (auto& [ranks, failure] : table.failures()) {
        for (const auto& host : hosts) {
            failure.host = host.value.value;
            merger.add(ranks & host.ranks, failure);
        }
    }
    return merger.take();
}

std::optional<std::string> blameHosts(const RankSet& failed, const Groups<Label>& hosts) {
    std::vector<std::string> bad;
    RankSet theirs;
    for (const auto& [ranks, host] : hosts) {
        if (ranks.intersects(failed)) {
            bad.push_back(host.value);
            theirs |= ranks;
        }
    }
    // One rank among many has to be on some host, which says nothing about that host.
    const bool telling =
        failed == theirs || (failed.size() > std::ssize(bad) && 2 * failed.size() >= theirs.size());
    if (bad.empty() || bad.size() == hosts.size() || !telling) {
        return std::nullopt;
    }
    return fmt::format(
        "Every failing rank ({}) is on {}, and the ranks on the other {} host(s) have not failed. "
        "Bad hardware or a bad driver looks like that: try a run without {}.",
        failed.toString(), join(bad, ", "), hosts.size() - bad.size(),
        bad.size() == 1 ? "that host" : "those hosts");
}

} // namespace rankdbg::session
