#include "dap/stops/stop_reasons.hpp"

#include "present/answer_text.hpp"
#include "present/format.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {

const std::vector<Filter>& exceptionFilters() {
    static const std::vector<Filter> filters = {
        {"signal", "Fatal signals", "SIGSEGV, SIGBUS, floating-point traps and the like"},
        {"abort", "Aborts", "abort, failed assertions, uncaught C++ exceptions and sanitizer reports"},
        {"mpi", "MPI errors and checks", "MPI_Abort, fatal MPI errors, and the errors that the checks find"},
        {"fortran", "Fortran run-time errors", "Bounds, allocation and I/O errors, and error stop"},
        {"exit", "Early exits", "A non-zero exit before MPI_Finalize"},
        {"deadlock", "Deadlocks", "Pause every rank when a deadlock is proved"},
        {"throw", "C++ throw", "Every C++ exception, where it is thrown", false}};
    return filters;
}

const char* filterOf(const Stop& stop) {
    if (!stop.cause) {
        return "signal";
    }
    if (stop.cause == "MPI_Abort" || stop.cause == "mpi-error" || stop.reason == StopReason::Check) {
        return "mpi";
    }
    if (stop.cause == "runtime-error" || stop.cause == "error-stop") {
        return "fortran";
    }
    return stop.cause == "exit" ? "exit" : "abort";
}

Interest interestOf(const Stop& stop) {
    return stop.failure()                      ? Interest::Failure
           : stop.breakpoint || stop.requested ? Interest::Hit
           : stop.reason == StopReason::Step   ? Interest::Step
                                               : Interest::Interrupt;
}

std::optional<body::ExceptionInfo> exceptionOf(const RankSet& ranks, const Stop& stop) {
    if (!stop.failure() && stop.reason != StopReason::Catch) {
        return std::nullopt;
    }
    return body::ExceptionInfo{stop.failure() ? formatCause(stop.cause, stop.signal, stop.code)
                                              : "Catchpoint",
                               fmt::format("On {}: {}", ranks.describe(), formatStop(stop))};
}

void explain(const Stop& stop, bool atFunctionBreakpoint, news::Stopped& stopped) {
    stopped.reason = "pause";
    if (stop.breakpoint && !stop.failure()) {
        stopped.reason = stop.reason == StopReason::Watchpoint ? "data breakpoint"
                         : atFunctionBreakpoint                ? "function breakpoint"
                                                               : "breakpoint";
        stopped.text = stop.note;
    } else if (stop.requested) {
        stopped.description = stop.signal;
    } else if (stop.reason != StopReason::Interrupt) {
        stopped.reason = stop.reason == StopReason::Start ? "entry" : "step";
    } else {
        stopped.description = "Paused"; // or VS Code says "Paused on pause"
    }
}

} // namespace rankdbg::dap
