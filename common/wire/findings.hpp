// What a set of ranks gives for one query. Findings merge on each node, and again in the session.
#pragma once

#include "wire/queries.hpp"
#include "wire/value_merger.hpp"

namespace rankdbg::wire {

template <class T>
struct Findings {
    Answers<T> groups;
    std::vector<Variable> variables; // merged name by name
    std::vector<std::string> names;  // those that any of the ranks gave
    std::vector<Column> columns;     // only on the wire: the values of the groups and variables
    BOOST_DESCRIBE_CLASS(Findings, (), (groups, variables, names, columns), (), ())
};

template <class Asked>
using FindingsOf = Findings<AnswerTo<Asked>>;

// These exist for each type of answer in QueryTable.
template <class T>
std::string pack(const Findings<T>& findings);
template <class T>
Result<Findings<T>> unpack(std::string_view bytes);

// The parts that all findings have in common.
class NamesMerger {
public:
    void add(std::vector<Variable> variables, std::vector<std::string> names);
    void add(Column column) { values_[column.variable.value_or("")].add(std::move(column)); }
    // Leaves the variables' errors for takeVariables().
    std::vector<Column> takeColumns();
    std::vector<Variable> takeVariables(std::optional<std::size_t> most);
    std::vector<std::string> takeNames();

private:
    std::vector<std::string> order_; // variables keep the order in which they were first seen
    std::map<std::string, ValueMerger> values_;
    std::vector<std::string> names_;
};

template <class T>
class FindingsMerger {
public:
    void add(const RankSet& ranks, Result<T> answer) { groups_.add(ranks, std::move(answer)); }

    void add(Findings<T> findings) {
        groups_.add(std::move(findings.groups));
        named_.add(std::move(findings.variables), std::move(findings.names));
        for (auto& column : findings.columns) {
            if (column.variable) {
                named_.add(std::move(column));
            } else if constexpr (ofValues) {
                groups_.add(std::move(column));
            }
        }
    }

    // Beyond `most` values, a summary.
    Findings<T> take(std::optional<std::size_t> most = {}) {
        Findings<T> findings{.variables = named_.takeVariables(most), .names = named_.takeNames()};
        if constexpr (ofValues) {
            findings.groups = groups_.take(most);
        } else {
            findings.groups = groups_.take();
        }
        return findings;
    }

    std::string takePacked() {
        auto columns = named_.takeColumns();
        if constexpr (ofValues) {
            std::ranges::move(groups_.takeColumns(), std::back_inserter(columns));
        }
        auto findings = take();
        findings.columns = std::move(columns);
        return pack(findings);
    }

private:
    static constexpr bool ofValues = std::is_same_v<T, ValueText>;

    std::conditional_t<ofValues, ValueMerger, Merger<Result<T>>> groups_;
    NamesMerger named_;
};

} // namespace rankdbg::wire
