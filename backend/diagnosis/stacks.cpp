// What can be said of a job without records: the call that each rank is in.

#include "base/json_names.hpp"
#include "diagnosis/diagnose.hpp"
#include "diagnosis/situations.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

// All that one rank's stack, or the lack of it, tells.
struct Seen {
    std::optional<std::string> error;
    std::optional<RankState> state; // unless it is stopped
    Place place;
    std::optional<std::string> inside;
    auto operator<=>(const Seen&) const = default;
};

} // namespace

event::Diagnosis explainStacks(const Answers<Backtrace>& stacks, const Groups<RankStatus>& others,
                               const std::string& why) {
    Merger<Seen> merger;
    for (const auto& [ranks, status] : others) {
        merger.add(ranks, {.state = status.state});
    }
    for (const auto& [ranks, stack] : stacks) {
        Seen seen{.error = stack ? std::nullopt : std::optional(stack.error().message)};
        for (const auto& frame : stack ? stack->frames : std::vector<Frame>()) {
            if (frame.kind == FrameKind::Mpi) {
                seen.inside = frame.place.function;
            } else if (frame.kind == FrameKind::User) {
                seen.place = frame.place;
                break;
            }
        }
        merger.add(ranks, std::move(seen));
    }
    event::Diagnosis result;
    RankSet inside;
    RankSet outside;
    RankSet running;
    std::map<std::string, RankSet> collectives;
    for (const auto& [ranks, seen] : merger.take()) {
        result.groups.push_back({ranks,
                                 {.call = seen.inside,
                                  .place = seen.place,
                                  .text = seen.state ? nameOf(*seen.state) : seen.error.value_or("")}});
        inside |= seen.inside ? ranks : RankSet();
        outside |= !seen.inside && !seen.error && !seen.state ? ranks : RankSet();
        running |= seen.state == RankState::Running ? ranks : RankSet();
        const auto* const spec = std::ranges::find_if(
            mpi::callSpecs, [&name = seen.inside](const auto& call) { return name == call.name; });
        if (spec != mpi::callSpecs.end() && spec->role == mpi::Role::Collective) {
            collectives[spec->name] |= ranks;
        }
    }
    if (!inside.empty() && !outside.empty()) {
        result.causes.push_back(capitalised(subject(outside, "is", "are")) +
                                " outside MPI, so the others may be waiting there.");
    }
    if (collectives.size() > 1) {
        result.causes.emplace_back(
            "The ranks are in different collectives. On one communicator that is a mistake.");
    }
    if (!running.empty()) {
        result.causes.push_back(
            fmt::format("`interrupt` {}, then ask again: only stopped ranks have stacks.", subject(running)));
    }
    result.causes.push_back(
        why + " The stacks are all there is: they do not say who waits for whom, and prove nothing.");
    result.verdict = inside.empty() ? Verdict::Progressing : Verdict::Waiting;
    result.text = (inside.empty() ? "No stack shows a rank inside MPI.\n"
                                  : fmt::format("Waiting: {} inside MPI.\n", subject(inside, "is", "are"))) +
                  tabulateSituations(result.groups);
    for (const auto& cause : result.causes) {
        result.text += cause + '\n';
    }
    return result;
}

} // namespace rankdbg::diagnosis
