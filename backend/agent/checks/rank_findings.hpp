// What all the checks of one rank need in order to make a finding, and to tell it.
#pragma once

#include "agent/checks/inspection.hpp"
#include "api/finding.hpp"
#include "io/loop.hpp"

namespace rankdbg::agent {

class ChangeReporter;
class DebuggedRank;

class RankFindings {
public:
    RankFindings(DebuggedRank& rank, io::Loop& loop, ChangeReporter& reporter)
        : rank_(rank), loop_(loop), reporter_(reporter) {}

    // Runs the work on a fiber, for a halted thread. It gives nothing if the work fails.
    template <class T>
    Task<std::optional<T>> inspect(mi::ThreadId thread,
                                   std::function<std::optional<T>(const Inspection&)> work) {
        std::optional<T> result;
        const std::function<void(const Inspection&)> keep = [&](const Inspection& at) { result = work(at); };
        co_await withInspection(thread, keep);
        co_return result;
    }

    // These three must be used on a fiber. The last puts the finding at the user's innermost line.
    [[nodiscard]] std::shared_ptr<symbols::Memory> memory(mi::ThreadId thread) const;
    [[nodiscard]] Inspection inspection(mi::ThreadId thread, const Stack& stack) const;
    event::Finding placed(event::Finding finding, const Stack& stack);

    void suppress(std::vector<Suppression> all) { suppressions_ = std::move(all); }
    [[nodiscard]] bool isSuppressed(const event::Finding& finding) const;
    void report(event::Finding finding);
    // Says what is no longer checked. With a kind it is other news of that check.
    void noteLimit(std::string text, std::string kind = {});

private:
    Task<> withInspection(mi::ThreadId thread, std::function<void(const Inspection&)> work);

    DebuggedRank& rank_;
    io::Loop& loop_;
    ChangeReporter& reporter_;
    std::vector<Suppression> suppressions_;
};

} // namespace rankdbg::agent
