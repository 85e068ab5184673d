// Why a rank stopped, in the editor's terms: its exception filters, and the fields of its `stopped` event.
#pragma once

#include "api/stops.hpp"
#include "base/groups.hpp"
#include "dap/protocol/replies.hpp"

namespace rankdbg::dap {

const std::vector<Filter>& exceptionFilters();
// The name of the filter that covers this failure.
const char* filterOf(const Stop& stop);

// Of the ranks that stop together, the editor is shown one with the highest.
enum class Interest { Interrupt, Step, Hit, Failure };
Interest interestOf(const Stop& stop);

// Nothing unless it is a failure or a catchpoint.
std::optional<body::ExceptionInfo> exceptionOf(const RankSet& ranks, const Stop& stop);
// Sets the event's reason, description and text, for a stop that is no exception.
void explain(const Stop& stop, bool atFunctionBreakpoint, news::Stopped& stopped);

} // namespace rankdbg::dap
