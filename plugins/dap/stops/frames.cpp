#include "dap/stops/frames.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

// Under recursion the frame at the same depth is the counterpart.
std::optional<int> levelOf(const std::vector<Frame>& frames, const Text& function, std::ptrdiff_t depth) {
    const auto fits = [&](const Frame& frame) { return frame.place.function == function; };
    auto found = depth <= std::ssize(frames) ? frames.end() - depth : frames.end();
    if (found == frames.end() || !fits(*found)) {
        found = std::ranges::find_if(frames, fits);
    }
    return found == frames.end() ? std::nullopt : std::optional(static_cast<int>(found - frames.begin()));
}

} // namespace

Task<Answers> Frames::stacks(RankSet ranks) {
    Answers found;
    if (const auto missing = (ranks & job_.stopped) - ranksOf(stacks_); !missing.empty()) {
        auto asking = link_.ask(command::Where{}, missing);
        auto result = co_await asking;
        for (auto& group : result.groups.value_or(Answers())) {
            (group.value.frames ? stacks_ : found).push_back(std::move(group));
        }
    }
    for (const auto& group : stacks_) {
        if (group.ranks.intersects(ranks)) {
            found.push_back({group.ranks & ranks, group.value});
        }
    }
    co_return found;
}

Task<Result<Answer>> Frames::stack(Rank rank) {
    auto found = co_await stacks(RankSet(rank));
    if (found.empty()) {
        co_return fail(
            fmt::format("Rank {} {}", rank.value,
                        job_.running.contains(rank) ? "is running. Pause it first." : "has ended."));
    }
    Answer& answer = found.front().value;
    if (!answer.frames || answer.frames->empty()) {
        co_return fail(answer.error.value_or("The rank has no stack."));
    }
    co_return std::move(answer);
}

Task<Result<FrameAt>> Frames::frame(Number id) {
    if (id) {
        co_return find(*id).map([](const Reference& reference) { return reference.frame; });
    }
    const Rank rank =
        job_.stopped.empty() || job_.stopped.contains(job_.current) ? job_.current : job_.stopped.front();
    const auto found = co_await stack(rank);
    co_return found.map([&](const Answer& answer) { return FrameAt{rank, answer.level.value_or(0), true}; });
}

Task<Result<Alignment>> Frames::align(FrameAt frame, RankSet others) {
    const auto groups = co_await stacks(others | RankSet(frame.rank));
    const auto* own = groupOf(groups, frame.rank);
    if (own == nullptr || !own->value.frames || frame.level >= std::ssize(*own->value.frames)) {
        co_return fail(fmt::format("Rank {} no longer has that frame.", frame.rank.value));
    }
    const auto& function = own->value.frames->at(static_cast<std::size_t>(frame.level)).place.function;
    const auto depth = std::ssize(*own->value.frames) - frame.level;
    Alignment alignment{.function = function.value_or("this frame")};
    std::map<std::pair<int, int>, RankSet> moves;
    for (const auto& [ranks, answer] : groups) {
        if (const auto level = answer.frames ? levelOf(*answer.frames, function, depth) : std::nullopt) {
            alignment.ranks |= ranks;
            moves[{*level, answer.level.value_or(0)}] |= ranks;
        }
    }
    for (const auto& [levels, ranks] : moves) {
        if (levels.first != levels.second) {
            alignment.moves.push_back({ranks, levels.first, levels.second});
        }
    }
    co_return alignment;
}

// All in one go, so it costs one round trip.
Task<CommandResult> Frames::ask(const Alignment& alignment, const Request& request) {
    for (const auto& move : alignment.moves) {
        link_.ask(command::SelectFrame{move.level}, move.ranks);
    }
    auto result = link_.ask(request);
    for (const auto& move : alignment.moves) {
        link_.ask(command::SelectFrame{move.selected}, move.ranks);
    }
    return result;
}

Task<CommandResult> Frames::ask(FrameAt frame, Command command) {
    auto aligning = align(frame);
    const auto alignment = co_await aligning;
    if (!alignment) {
        CommandResult failure{.ok = false, .error = alignment.error().message};
        co_return failure;
    }
    const Request request{std::move(command), alignment->ranks.toString()};
    co_return co_await ask(*alignment, request);
}

int Frames::idOf(const FrameAt& frame) {
    int& id = frameIds_[{frame.rank, frame.level}];
    id = id != 0 ? id : add({.frame = frame});
    return id;
}

int Frames::add(Reference reference) {
    references_[++lastId_] = std::move(reference);
    return lastId_;
}

Result<Reference> Frames::find(int id) const {
    if (const auto found = references_.find(id); found != references_.end()) {
        return found->second;
    }
    return fail(id > 0 && id <= lastId_ ? "The rank has moved since that was shown."
                                        : fmt::format("No frame or value has the number {}.", id));
}

void Frames::rememberParts(int id, const Table& parts) {
    if (const auto found = references_.find(id); found != references_.end()) {
        found->second.parts.insert(parts.begin(), parts.end());
    }
}

void Frames::forget(const RankSet& ranks) {
    removeRanks(stacks_, ranks);
    std::erase_if(references_, [&](const auto& entry) { return ranks.contains(entry.second.frame.rank); });
    std::erase_if(frameIds_, [&](const auto& entry) { return ranks.contains(entry.first.first); });
}

void Frames::reselected() {
    stacks_.clear();
    frameIds_.clear();
}

} // namespace rankdbg::dap
