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
    std::ranges::move(findings.samples, std::back_inserter(samples_));
    names_.insert(names_.end(), findings.names.begin(), findings.names.end());
}

Findings FindingsMerger::take() {
    Findings findings{.groups = groups_.take(), .names = std::exchange(names_, {})};
    for (const auto& name : std::exchange(order_, {})) {
        findings.variables.push_back({name, variables_[name].take()});
    }
    variables_.clear();
    findings.samples = std::exchange(samples_, {});
    std::sort(findings.names.begin(), findings.names.end());
    findings.names.erase(std::unique(findings.names.begin(), findings.names.end()), findings.names.end());
    return findings;
}

} // namespace rankdbg::wire
