#include "present/format_findings.hpp"

#include "base/text.hpp"
#include "present/answer_text.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

std::string indentOf(const event::Finding& finding) {
    constexpr std::size_t widest = 8;
    std::string indent(std::min(finding.ranks.toString().size(), widest) + 2, ' ');
    return indent;
}

} // namespace

std::string headlineOf(const event::Finding& finding) {
    const auto title = titleOfKind(finding.kind).value_or(finding.kind);
    const bool placed = finding.place != Place();
    return fmt::format("{}{}{}", finding.severity == Severity::Error ? title : "Warning: " + toLower(title),
                       placed ? " in " + describe(finding.place) : "",
                       finding.count > finding.ranks.size() && !finding.is(check::Kind::Leak)
                           ? fmt::format(", {} times", finding.count)
                           : "");
}

std::string formatFinding(const event::Finding& finding) {
    const auto indent = indentOf(finding);
    auto text =
        fmt::format("{}  {}\n{}{}\n", finding.ranks.toString(), headlineOf(finding), indent, finding.text);
    for (const auto& [role, ranks, place] : finding.related) {
        if (place.line && finding.text.find(fmt::format("{}:{}", place.file.value_or(""), *place.line)) ==
                              std::string::npos) {
            text +=
                fmt::format("{}Also: {} in {}, on {}.\n", indent, role, describe(place), ranks.describe());
        }
    }
    return text;
}

std::string formatFindingInFull(const event::Finding& finding) {
    if (finding.explainsCrash()) {
        return formatFinding(finding);
    }
    return fmt::format("{}{}For --suppress: {}\n", formatFinding(finding), indentOf(finding),
                       finding.suppress);
}

} // namespace rankdbg
