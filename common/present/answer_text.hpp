// The text of one rank's answer, and of groups of answers as aligned rows.
#pragma once

#include "api/answers.hpp"

namespace rankdbg {

// Lines of a rank set and a text, with the texts aligned.
class RankRows {
public:
    void add(const RankSet& ranks, std::string text) {
        rows_.emplace_back(ranks.toString(), std::move(text));
    }
    [[nodiscard]] std::string text(std::string_view indent = "") const;

private:
    std::vector<std::pair<std::string, std::string>> rows_;
};

// "halo at a.f90:41", "poll in libc.so.6" or "MPI_Recv". `inside` is the call that the place is in.
std::string describe(const Place& place, const std::optional<std::string>& inside = {});
// "SIGSEGV", "MPI_Abort with code 3" or "Uncaught exception".
std::string formatCause(const std::optional<std::string>& cause, const std::optional<std::string>& signal,
                        std::optional<int> code);
std::string formatExit(const Exit& exit);

// No text ends with a newline.
std::string textOf(const Error& error);
std::string textOf(const Label& label);
std::string textOf(const ValueText& value);
std::string textOf(const ComparedValue& value);
std::string textOf(const ArraySummary& summary);
std::string textOf(const ArraySection& section);
std::string textOf(const RankStatus& status);
std::string textOf(const Failure& failure);
std::string textOf(const SelectedFrame& frame);
std::string textOf(const SelectedThread& thread);
std::string textOf(const ThreadList& list);
std::string textOf(const BreakpointPlace& breakpoint);

template <class T>
std::string textOf(const Result<T>& answer) {
    return answer ? textOf(*answer) : textOf(answer.error());
}

constexpr std::size_t mostRowsShown = 128;
// The line that stands for the groups beyond mostRowsShown, if there are any.
std::string formatRowsLeftOut(std::size_t groups, std::string_view indent);

// Whole lines, one row for each group.
template <class T>
std::string formatGroups(const Groups<T>& groups, std::string_view indent = "") {
    RankRows rows;
    for (std::size_t i = 0; i < std::min(groups.size(), mostRowsShown); ++i) {
        rows.add(groups[i].ranks, textOf(groups[i].value));
    }
    return rows.text(indent) + formatRowsLeftOut(groups.size(), indent);
}

} // namespace rankdbg
