// The commands about the checks and what they find.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

struct ListFindings {
    static constexpr std::string_view name = "findings";
    static constexpr Traits traits = {};
    using Reply = reply::FindingList;
};
BOOST_DESCRIBE_STRUCT(ListFindings, (), ())

// `line` is as in a --suppress file. Without it, the findings that the ranks stand at.
struct Suppress {
    static constexpr std::string_view name = "suppress";
    static constexpr Traits traits = {.needsProcesses = true};
    using Reply = reply::None;
    std::optional<std::string> line;
};
BOOST_DESCRIBE_STRUCT(Suppress, (), (line))

struct ShowHeap {
    static constexpr std::string_view name = "heap";
    static constexpr Traits traits = {.needsProcesses = true};
    using Reply = reply::Heap;
};
BOOST_DESCRIBE_STRUCT(ShowHeap, (), ())

struct DescribeBlock {
    static constexpr std::string_view name = "heap-block";
    static constexpr Traits traits = {.looks = true, .needsProcesses = true};
    using Reply = reply::Values;
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(DescribeBlock, (), (expression))

// Each leak comes as a `finding` event, before the result.
struct FindLeaks {
    static constexpr std::string_view name = "leaks";
    static constexpr Traits traits = {.needsProcesses = true};
    using Reply = reply::Values;
};
BOOST_DESCRIBE_STRUCT(FindLeaks, (), ())

} // namespace rankdbg::command
