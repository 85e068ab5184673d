#include "present/format_heap.hpp"

#include "base/text.hpp"
#include "present/answer_text.hpp"

#include <fmt/core.h>
#include <map>

namespace rankdbg {
namespace {

constexpr std::size_t mostHeapRows = 12;

// One line's blocks, over all ranks.
struct LineTotal {
    HeapLine sum;
    RankSet ranks;
    RankSet grown;
};

Groups<HeapUse> usesIn(const Answers<HeapUse>& groups) {
    Groups<HeapUse> uses;
    for (const auto& [ranks, answer] : groups) {
        if (answer) {
            uses.push_back({ranks, *answer});
        }
    }
    return uses;
}

std::vector<LineTotal> totalsOf(const Groups<HeapUse>& uses) {
    std::map<Place, LineTotal> byPlace;
    for (const auto& [ranks, use] : uses) {
        for (const auto& line : use.lines) {
            auto& [sum, holders, grown] = byPlace[line.place];
            sum = {line.place, sum.bytes + line.bytes * ranks.size(), sum.blocks + line.blocks * ranks.size(),
                   sum.growth.value_or(0) +
                       std::max<std::int64_t>(line.growth.value_or(0), 0) * ranks.size()};
            holders |= line.blocks > 0 ? ranks : RankSet();
            grown |= line.growth > 0 ? ranks : RankSet();
        }
    }
    std::vector<LineTotal> totals;
    std::ranges::transform(byPlace, std::back_inserter(totals),
                           [](const auto& entry) { return entry.second; });
    return totals;
}

std::string inBlocks(std::int64_t bytes, std::int64_t blocks) {
    return fmt::format("{} in {} block{}", formatBytes(bytes), withCommas(blocks), blocks == 1 ? "" : "s");
}

std::string rankRowsOf(Groups<HeapUse> uses) {
    Merger<Label> merger;
    std::ranges::stable_sort(uses, std::greater(), [](const auto& group) { return group.value.bytes; });
    for (const auto& [ranks, use] : uses) {
        merger.add(ranks,
                   {fmt::format("{}, peak {}{}", inBlocks(use.bytes, use.blocks), formatBytes(use.peak),
                                use.growth.value_or(0) == 0
                                    ? ""
                                    : fmt::format(", {} {} than before", formatBytes(std::abs(*use.growth)),
                                                  *use.growth > 0 ? "more" : "less"))});
    }
    return formatGroups(merger.take());
}

std::string lineRowsOf(std::vector<LineTotal> totals, bool ofGrowth) {
    const auto amount = [ofGrowth](const LineTotal& total) {
        return ofGrowth ? total.sum.growth.value_or(0) : total.sum.bytes;
    };
    std::erase_if(totals,
                  [&](const LineTotal& total) { return (ofGrowth ? total.grown : total.ranks).empty(); });
    std::ranges::stable_sort(totals, std::greater(), amount);
    RankRows rows;
    for (std::size_t at = 0; at < std::min(totals.size(), mostHeapRows); ++at) {
        const auto& [sum, ranks, grown] = totals[at];
        rows.add(ofGrowth ? grown : ranks,
                 fmt::format("{}: {}", describe(sum.place),
                             ofGrowth ? formatBytes(amount(totals[at])) : inBlocks(sum.bytes, sum.blocks)));
    }
    return totals.empty()
               ? ""
               : fmt::format("{}, summed over ranks:\n{}{}",
                             ofGrowth ? "Grown since the last `heap`" : "In use by line", rows.text("  "),
                             totals.size() > mostHeapRows ? "  and lines with less\n" : "");
}

} // namespace

std::string formatHeap(const Answers<HeapUse>& groups) {
    const auto uses = usesIn(groups);
    const auto totals = totalsOf(uses);
    return rankRowsOf(uses) + formatGroups(errorsIn(groups)) + lineRowsOf(totals, false) +
           lineRowsOf(totals, true);
}

std::optional<std::string> pointOutGrowth(const Answers<HeapUse>& groups) {
    auto uses = usesIn(groups);
    for (const bool ofGrowth : {true, false}) {
        const auto amount = [ofGrowth](const auto& of) {
            return ofGrowth ? of.growth.value_or(0) : of.bytes;
        };
        std::ranges::stable_sort(uses, {}, [&](const auto& group) { return amount(group.value); });
        auto median = uses.begin();
        for (int below = (ranksOf(uses).size() - 1) / 2;
             median != uses.end() && below >= median->ranks.size(); ++median) {
            below -= median->ranks.size();
        }
        constexpr std::int64_t leastLead = 4096;
        if (uses.empty() || uses.back().value.lines.empty() ||
            amount(uses.back().value) < 2 * std::max<std::int64_t>(amount(median->value), 0) + leastLead) {
            continue;
        }
        const auto& [ranks, use] = uses.back();
        return fmt::format("The heap of {} {} {}, against {} on the median rank. Most of that is from {}.",
                           ranks.describe(), ofGrowth ? "has grown by" : "holds", formatBytes(amount(use)),
                           formatBytes(amount(median->value)),
                           describe(std::ranges::max(use.lines, {}, amount).place));
    }
    return std::nullopt;
}

} // namespace rankdbg
