// The merged stacks, with the source around each frame.

#include "cli/report/html.hpp"

#include "present/format.hpp"
#include "present/format_data.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report::html {
namespace {

class StackView {
public:
    StackView(const Report& report, const Snapshot& snapshot)
        : report_(report), snapshot_(snapshot), failing_(snapshot.suspects) {}

    // A chain of calls is not indented; only a parting is. The failing ranks' branch comes first.
    Markup branches(std::vector<StackNode> nodes, const RankSet& parent) {
        std::ranges::stable_partition(nodes,
                                      [this](const auto& node) { return node.ranks.intersects(failing_); });
        const bool parts = nodes.size() > 1 || (!nodes.empty() && nodes.front().ranks != parent);
        Markup all;
        for (auto& node : nodes) {
            auto chain = frame(node);
            chain += branches(std::move(node.children), node.ranks);
            all += parts ? tag(node.ranks.intersects(failing_) ? "div.branch.failed" : "div.branch", chain)
                         : chain;
        }
        return all;
    }

private:
    Markup frame(const StackNode& node) {
        constexpr int mostOpen = 4;
        constexpr int mostExcerpts = 200;
        const Place& place = node.frame.place;
        const auto where = place.file && place.line ? fmt::format("{}:{}", *place.file, *place.line)
                                                    : place.library.value_or("");
        const auto label =
            ranksLabel(node.ranks, failing_) +
            tag(node.frame.kind == FrameKind::User ? "code" : "code.faint", place.function.value_or("??")) +
            tagWith("span.faint", {{"title", place.path.value_or("")}}, ' ' + where);
        const auto source = ++excerpts_ <= mostExcerpts ? report_.excerpt(place, 4) : std::nullopt;
        if (!source) {
            return tag("div.frame", label);
        }
        const bool stopsHere = std::ranges::any_of(snapshot_.stops, [&](const auto& group) {
            return group.value.place == place && group.ranks.intersects(node.ranks);
        });
        return folded(label, excerpt(*source), stopsHere && ++open_ <= mostOpen);
    }

    static Markup excerpt(const SourceText& source) {
        Markup lines;
        int number = source.firstLine;
        for (const auto& line : source.lines) {
            lines += tag(number == source.line ? "span.line.here" : "span.line",
                         tag("span.faint", fmt::format("{:>5}  ", number)) + line);
            ++number;
        }
        return (source.changed ? tag("p", "Warning: " + formatChangedSource(source.path)) : Markup()) +
               tag("pre.source", lines);
    }

    const Report& report_;
    const Snapshot& snapshot_;
    RankSet failing_;
    int open_ = 0;
    int excerpts_ = 0;
};

} // namespace

Markup stacks(const Report& report, const Snapshot& snapshot) {
    const auto unwound = answeredIn(snapshot.stacks);
    Markup remarks;
    for (const auto& [ranks, answer] : snapshot.stacks) {
        if (!answer || answer->cut) {
            remarks +=
                tag("p", ranksLabel(ranks) + (answer ? "The outer frames are cut." : answer.error().message));
        }
    }
    const auto threads = formatOtherThreads(snapshot.stacks);
    return StackView(report, snapshot).branches(mergeStacks(snapshot.stacks), unwound) + remarks +
           folded("Other threads", threads.empty() ? Markup() : tag("pre", threads), false);
}

} // namespace rankdbg::cli::report::html
