#include "diagnosis/cycles.hpp"

namespace rankdbg::diagnosis {
namespace {

using Edges = std::vector<std::vector<std::size_t>>;

// A set of peers is one node after the ranks, so that a barrier's edges grow only with the number of its
// members.
Edges edgesOf(const JobView& job, const WaitGraph& graph, RankCollector& waitForThemselves) {
    Edges edges(static_cast<std::size_t>(job.size()));
    std::unordered_map<const RankSet*, std::size_t> nodeOfSet;
    for (const Wait& wait : graph.waits()) {
        const auto from = static_cast<std::size_t>(wait.rank);
        for (const Need& need : wait.needs) {
            if (!graph.stuck(wait.rank)) {
                break;
            }
            if (need.peers == nullptr) {
                edges[from].push_back(static_cast<std::size_t>(need.peer));
                if (need.peer == wait.rank) {
                    waitForThemselves.add(wait.rank);
                }
                continue;
            }
            const auto [node, isNew] = nodeOfSet.try_emplace(need.peers, edges.size());
            if (isNew) {
                auto& members = edges.emplace_back();
                for (const Rank peer : need.peers->list()) {
                    members.push_back(static_cast<std::size_t>(peer.value));
                }
            }
            edges[from].push_back(node->second);
        }
    }
    return edges;
}

// Without recursion, since a ring can have a million ranks.
std::vector<std::size_t> inOrderOfFinishing(const Edges& edges) {
    std::vector<std::size_t> finished;
    std::vector<bool> seen(edges.size());
    std::vector<std::pair<std::size_t, std::size_t>> path; // each node, and its next edge
    for (std::size_t start = 0; start < edges.size(); ++start) {
        if (!seen[start]) {
            seen[start] = true;
            path.emplace_back(start, 0);
        }
        while (!path.empty()) {
            auto& [node, next] = path.back();
            if (next == edges[node].size()) {
                finished.push_back(node);
                path.pop_back();
            } else if (const auto to = edges[node][next++]; !seen[to]) {
                seen[to] = true;
                path.emplace_back(to, 0);
            }
        }
    }
    return finished;
}

// Kosaraju's method. A component is named after one of its nodes.
std::vector<std::size_t> componentsOf(const Edges& edges) {
    Edges reversed(edges.size());
    for (std::size_t from = 0; from < edges.size(); ++from) {
        for (const auto to : edges[from]) {
            reversed[to].push_back(from);
        }
    }
    const auto none = edges.size();
    std::vector component(edges.size(), none);
    for (auto roots = inOrderOfFinishing(edges); !roots.empty(); roots.pop_back()) {
        for (std::vector pending = {roots.back()}; !pending.empty();) {
            const auto node = pending.back();
            pending.pop_back();
            if (component[node] == none) {
                component[node] = roots.back();
                pending.insert(pending.end(), reversed[node].begin(), reversed[node].end());
            }
        }
    }
    return component;
}

} // namespace

Cycles::Cycles(const JobView& job, const WaitGraph& graph) {
    RankCollector members;
    component_ = componentsOf(edgesOf(job, graph, members));
    std::vector<int> ranksIn(component_.size());
    component_.resize(static_cast<std::size_t>(job.size()));
    for (const auto component : component_) {
        ++ranksIn[component];
    }
    for (int rank = 0; const auto component : component_) {
        if (ranksIn[component] > 1) {
            members.add(rank);
        }
        ++rank;
    }
    members_ = members.set();
}

} // namespace rankdbg::diagnosis
