// Answers a session's requests from a report's most telling snapshot. It reads no file: a report may come
// from somebody else, and its paths are theirs.
#pragma once

#include "api/commands.hpp"
#include "cli/report/report.hpp"
#include "session/options.hpp"

namespace rankdbg::cli::report {

class Replay {
public:
    using Reply = Result<event::CommandResult>;

    Replay(Report report, session::Emit emit);

    // Emits the events that bring a client to that moment.
    void begin() const;
    Reply answer(const Request& request);

    [[nodiscard]] const Report& report() const { return report_; }
    [[nodiscard]] const RankSet& focus() const { return focus_; }
    [[nodiscard]] const Answers& states() const { return states_; }

private:
    [[nodiscard]] Result<RankSet> resolve(const std::string& set) const;
    void announceSettings() const;
    [[nodiscard]] Answers stacks(const RankSet& ranks) const;
    Reply selectFrame(const RankSet& ranks, const command::SelectFrame& how);
    [[nodiscard]] Reply locals(const RankSet& ranks) const;
    [[nodiscard]] Reply print(const RankSet& ranks, const std::string& expression) const;
    [[nodiscard]] Reply list(const RankSet& ranks) const;
    [[nodiscard]] Reply source(const std::string& path) const;
    template <class Said>
    Reply say(const std::optional<Said>& said) const;

    Report report_;
    session::Emit emit_;
    Snapshot snapshot_; // its stacks hold the selected frames
    Answers states_;
    RankSet all_;
    RankSet focus_;
};

} // namespace rankdbg::cli::report
