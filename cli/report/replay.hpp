// Answers a session's requests from a report's most telling snapshot. It reads no file: a report may come
// from somebody else, and its paths are theirs.
#pragma once

#include "api/commands.hpp"
#include "cli/report/report.hpp"
#include "session/options.hpp"

namespace rankdbg::cli::report {

class Replay {
public:
    Replay(Report report, session::Emit emit);

    // Emits the events that bring a client to that moment.
    void begin() const;
    event::CommandResult answer(const Request& request);

    [[nodiscard]] const Report& report() const { return report_; }
    [[nodiscard]] const RankSet& focus() const { return focus_; }
    [[nodiscard]] const Groups<RankStatus>& states() const { return states_; }

private:
    [[nodiscard]] Result<RankSet> resolve(const std::string& set) const;
    void announceSettings() const;
    [[nodiscard]] Answers<Backtrace> stacks(const RankSet& ranks) const;
    Response<reply::FrameChoice> selectFrame(const RankSet& ranks, const command::SelectFrame& how);
    [[nodiscard]] Response<reply::Locals> locals(const RankSet& ranks) const;
    [[nodiscard]] Response<reply::Values> print(const RankSet& ranks, const std::string& expression) const;
    [[nodiscard]] Result<Response<reply::Sources>> list(const RankSet& ranks) const;
    [[nodiscard]] Result<Response<reply::Sources>> source(const std::string& path) const;
    [[nodiscard]] reply::State state();
    event::CommandResult answerFor(const RankSet& ranks, const Command& command);
    template <class Said>
    event::CommandResult say(const std::optional<Said>& said) const;

    Report report_;
    session::Emit emit_;
    Snapshot snapshot_; // its stacks hold the selected frames
    Groups<RankStatus> states_;
    RankSet all_;
    RankSet focus_;
};

} // namespace rankdbg::cli::report
