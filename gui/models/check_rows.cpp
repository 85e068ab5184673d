#include "gui/models/check_rows.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "gui/look/icons.hpp"
#include "gui/session/wording.hpp"
#include "present/answer_text.hpp"

#include <span>

namespace rankdbg::gui {
namespace {

constexpr std::size_t mostHeapRows = 200;

TreeRows::Row heapRow(const QString& where, const HeapLine& use, const QString& remark) {
    const auto growth = use.growth.value_or(0);
    return {
        .cells = {where, text(formatBytes(use.bytes)), QString("%L1").arg(use.blocks),
                  growth == 0 ? QString() : (growth > 0 ? "+" : "−") + text(formatBytes(std::abs(growth))),
                  remark},
        .tip = where,
        .path = use.place.path.value_or(""),
        .line = use.place.line.value_or(0)};
}

TreeRows heapByRank(Groups<const HeapUse*> uses) {
    TreeRows rows;
    std::ranges::stable_sort(uses, std::greater(), [](const auto& group) { return group.value->bytes; });
    for (const auto& [ranks, use] : std::span(uses).first(std::min(uses.size(), mostHeapRows))) {
        const auto remark = (ranks.size() > 1 ? "on each; peak " : "peak ") + text(formatBytes(use->peak)) +
                            (use->cut ? "; small lines are left out" : "");
        const auto id = rows.add(TreeRows::root, heapRow(capitalize(rankPhrase(ranks)),
                                                         {{}, use->bytes, use->blocks, use->growth}, remark));
        for (const auto& line : use->lines) {
            rows.add(id, heapRow(text(describe(line.place)), line, {}));
        }
    }
    if (uses.size() > mostHeapRows) {
        rows.add(TreeRows::root, {.cells = {"Ranks that use less are left out"}, .muted = true});
    }
    return rows;
}

TreeRows heapByLine(const Groups<const HeapUse*>& uses) {
    std::map<Place, std::pair<HeapLine, Merger<HeapLine>>> byPlace; // the sum, and the ranks' shares
    for (const auto& [ranks, use] : uses) {
        for (const auto& line : use->lines) {
            auto& [sum, shares] = byPlace[line.place];
            sum = {line.place, sum.bytes + line.bytes * ranks.size(), sum.blocks + line.blocks * ranks.size(),
                   sum.growth.value_or(0) + line.growth.value_or(0) * ranks.size()};
            shares.add(ranks, line);
        }
    }
    std::vector<std::pair<HeapLine, Groups<HeapLine>>> lines;
    lines.reserve(byPlace.size());
    for (auto& [place, line] : byPlace) {
        lines.emplace_back(line.first, line.second.take());
    }
    std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first.bytes; });
    TreeRows rows;
    for (auto& [sum, shares] : lines) {
        std::ranges::stable_sort(shares, std::greater(), [](const auto& share) { return share.value.bytes; });
        const auto most = shares.size() > 1 ? "; most on " + rankPhrase(shares.front().ranks) : QString();
        const auto id = rows.add(TreeRows::root, heapRow(text(describe(sum.place)), sum,
                                                         "over " + rankPhrase(ranksOf(shares)) + most));
        for (const auto& [ranks, share] : std::span(shares).first(std::min(shares.size(), mostHeapRows))) {
            rows.add(id, heapRow(capitalize(rankPhrase(ranks)), share, ranks.size() > 1 ? "on each" : ""));
        }
        if (shares.size() > mostHeapRows) {
            rows.add(id, {.cells = {"Ranks that use less are left out"}, .muted = true});
        }
    }
    if (std::ranges::any_of(uses, [](const auto& group) { return group.value->cut.has_value(); })) {
        rows.add(TreeRows::root, {.cells = {"Each rank's small lines are left out"}, .muted = true});
    }
    return rows;
}

} // namespace

TreeRows findingRows(const std::vector<event::Finding>& findings, const std::vector<std::string>& limits) {
    TreeRows rows;
    for (const auto& finding : findings) {
        const auto times = finding.count > finding.ranks.size() && !finding.bytes
                               ? QString(", %L1 times").arg(finding.count)
                               : QString();
        rows.add(TreeRows::root,
                 {.cells = {text(titleOfKind(finding.kind).value_or(finding.kind)) + times,
                            rankLabel(finding.ranks), fileAndLine(finding.place)},
                  .tip = text(finding.text),
                  .icon = icon(finding.severity == Severity::Error ? Glyph::Crashed : Glyph::Warning)});
    }
    for (const auto& limit : limits) {
        rows.add(TreeRows::root, {.cells = {"A limit of the checks"},
                                  .tip = text(limit),
                                  .muted = true,
                                  .icon = icon(Glyph::Info)});
    }
    return rows;
}

TreeRows elementRows(const std::vector<ElementPair>& elements) {
    TreeRows rows;
    for (const auto& [rank, index, value, saved] : elements) {
        const auto now = parseNumber(value);
        const auto was = parseNumber(saved);
        rows.add(
            TreeRows::root,
            {.cells = {QString::number(rank), text(index), text(value), text(saved),
                       now && was ? QString::number(static_cast<double>(*now - *was), 'g', 3) : QString()},
             .tip = QString("%1, was %2").arg(text(value), text(saved))});
    }
    return rows;
}

TreeRows heapRows(const Answers<HeapUse>& groups, bool byRank) {
    Groups<const HeapUse*> uses;
    for (const auto& [ranks, use] : groups) {
        if (use) {
            uses.push_back({ranks, &*use});
        }
    }
    auto rows = byRank ? heapByRank(uses) : heapByLine(uses);
    for (const auto& [ranks, error] : uses.empty() ? Groups<Error>() : errorsIn(groups)) {
        rows.add(
            TreeRows::root,
            {.cells = {capitalize(rankPhrase(ranks)), {}, {}, {}, valueText(fail(error))}, .muted = true});
    }
    return rows;
}

} // namespace rankdbg::gui
