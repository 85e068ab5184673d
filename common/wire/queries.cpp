#include "wire/queries.hpp"

namespace rankdbg::wire {

void FindingsMerger::add(Findings findings) {
    groups_.add(std::move(findings.groups));
    for (auto& variable : findings.variables) {
        if (!variables_.contains(variable.name)) {
            order_.push_back(variable.name);
        }
        variables_[variable.name].add(std::move(variable.groups));
    }
    for (auto& column : findings.columns) {
        auto& merger = column.variable ? variables_[*column.variable] : groups_;
        merger.add(std::move(column));
    }
    std::ranges::move(findings.samples, std::back_inserter(samples_));
    names_.insert(names_.end(), findings.names.begin(), findings.names.end());
}

Findings FindingsMerger::take(std::optional<std::size_t> most) {
    Findings findings{.groups = groups_.take(most), .names = std::exchange(names_, {})};
    for (const auto& name : std::exchange(order_, {})) {
        findings.variables.push_back({name, variables_[name].take(most)});
    }
    variables_.clear();
    findings.samples = std::exchange(samples_, {});
    std::sort(findings.names.begin(), findings.names.end());
    findings.names.erase(std::unique(findings.names.begin(), findings.names.end()), findings.names.end());
    return findings;
}

Findings FindingsMerger::takeForWire() {
    auto columns = groups_.takeColumns();
    for (auto& [name, merger] : variables_) {
        for (auto& column : merger.takeColumns()) {
            columns.emplace_back(std::move(column)).variable = name;
        }
    }
    auto findings = take();
    findings.columns = std::move(columns);
    return findings;
}

} // namespace rankdbg::wire
