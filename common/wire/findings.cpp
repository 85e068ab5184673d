#include "wire/findings.hpp"

#include "wire/safe_unpack.hpp"

namespace rankdbg::wire {

void NamesMerger::add(std::vector<Variable> variables, std::vector<std::string> names) {
    for (auto& variable : variables) {
        if (!values_.contains(variable.name)) {
            order_.push_back(variable.name);
        }
        values_[variable.name].add(std::move(variable.groups));
    }
    std::ranges::move(names, std::back_inserter(names_));
}

std::vector<Column> NamesMerger::takeColumns() {
    std::vector<Column> columns;
    for (auto& [name, merger] : values_) {
        for (auto& column : merger.takeColumns()) {
            columns.emplace_back(std::move(column)).variable = name;
        }
    }
    return columns;
}

std::vector<Variable> NamesMerger::takeVariables(std::optional<std::size_t> most) {
    std::vector<Variable> variables;
    variables.reserve(order_.size());
    for (const auto& name : std::exchange(order_, {})) {
        variables.push_back({name, values_[name].take(most)});
    }
    values_.clear();
    return variables;
}

std::vector<std::string> NamesMerger::takeNames() {
    std::ranges::sort(names_);
    names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
    return std::exchange(names_, {});
}

template <class T>
std::string pack(const Findings<T>& findings) {
    return codec::pack(findings);
}

template <class T>
Result<Findings<T>> unpack(std::string_view bytes) {
    return safeUnpack<Findings<T>>(bytes);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define RANKDBG_FINDINGS(T)                                                                                  \
    template std::string pack(const Findings<T>&);                                                           \
    template Result<Findings<T>> unpack(std::string_view);
// NOLINTEND(bugprone-macro-parentheses)
RANKDBG_FINDINGS(ArraySection)
RANKDBG_FINDINGS(ArraySummary)
RANKDBG_FINDINGS(Backtrace)
RANKDBG_FINDINGS(BreakpointPlace)
RANKDBG_FINDINGS(CodePlace)
RANKDBG_FINDINGS(Done)
RANKDBG_FINDINGS(HeapUse)
RANKDBG_FINDINGS(GridPlace)
RANKDBG_FINDINGS(PageExtent)
RANKDBG_FINDINGS(SelectedFrame)
RANKDBG_FINDINGS(SelectedThread)
RANKDBG_FINDINGS(ThreadList)
RANKDBG_FINDINGS(ValueText)
RANKDBG_FINDINGS(answer::ArrayPiece)
RANKDBG_FINDINGS(answer::BreakpointSet)
RANKDBG_FINDINGS(answer::CallSample)
RANKDBG_FINDINGS(answer::Pulse)
RANKDBG_FINDINGS(answer::Refusal)
RANKDBG_FINDINGS(answer::SourceCopies)
RANKDBG_FINDINGS(answer::TraceState)

} // namespace rankdbg::wire
