// Builds a report from a session's events, within bounds on its size.
#pragma once

#include "cli/report/report.hpp"

#include <chrono>

namespace rankdbg::cli::report {

class Recorder {
public:
    explicit Recorder(std::string command);

    void add(const Event& event);
    void add(Snapshot snapshot);
    // Without a result it only says that the script has this check.
    void check(const std::string& command, const std::optional<std::string>& origin,
               const event::CommandResult* result);

    Report& report() { return report_; }
    // With the time and the verdict brought up to date.
    const Report& current();

private:
    void log(const Event& event);
    void keepSource(const Place& place);
    [[nodiscard]] double elapsed() const;

    Report report_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    // About the bytes in each tail.
    std::size_t watchWeight_ = 0;
    std::size_t traceWeight_ = 0;
    std::size_t outputWeight_ = 0;
    std::size_t logWeight_ = 0;
};

} // namespace rankdbg::cli::report
