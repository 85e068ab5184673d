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

Task<Answers<Backtrace>> Frames::stacks(RankSet ranks) {
    Answers<Backtrace> found;
    if (const auto missing = (ranks & job_.stopped()) - ranksOf(stacks_); !missing.empty()) {
        auto asking = session_.askAtStop(command::Where{}, missing);
        const auto result = co_await asking;
        for (const auto& group : result.reply().groups) {
            (group.value ? stacks_ : found).push_back(group);
        }
    }
    for (const auto& group : stacks_) {
        if (group.ranks.intersects(ranks)) {
            found.push_back({group.ranks & ranks, group.value});
        }
    }
    co_return found;
}

Task<Result<Backtrace>> Frames::stack(Rank rank) {
    auto found = co_await stacks(RankSet(rank));
    if (found.empty()) {
        const auto* why = job_.running().contains(rank)   ? "is running. Pause it first."
                          : job_.stopped().contains(rank) ? "has moved since that was shown."
                                                          : "has ended.";
        co_return fail(fmt::format("Rank {} {}", rank.value, why));
    }
    auto& answer = found.front().value;
    if (answer && answer->frames.empty()) {
        co_return fail("The rank has no stack.");
    }
    co_return std::move(answer);
}

Task<Result<FrameAt>> Frames::frame(Number id) {
    if (id) {
        co_return find(*id).and_then([](const Reference& reference) {
            return reference.kind == Reference::Kind::Elsewhere
                       ? fail("That is the other end of a finding, and has no variables. Choose a frame "
                              "above it.")
                       : Result<FrameAt>(reference.frame);
        });
    }
    const Rank rank = job_.stopped().empty() || job_.stopped().contains(threads_.current)
                          ? threads_.current
                          : job_.stopped().front();
    const auto found = co_await stack(rank);
    co_return found.map([&](const Backtrace& answer) { return FrameAt{rank, answer.level, true}; });
}

Task<Result<Alignment>> Frames::align(FrameAt frame, RankSet others) {
    const auto groups = co_await stacks(others | RankSet(frame.rank));
    const auto* own = client::valueOf(groups, frame.rank);
    if (own == nullptr || !*own || frame.level >= std::ssize((*own)->frames)) {
        co_return fail(fmt::format("Rank {} no longer has that frame.", frame.rank.value));
    }
    const auto& function = (*own)->frames.at(static_cast<std::size_t>(frame.level)).place.function;
    const auto depth = std::ssize((*own)->frames) - frame.level;
    Alignment alignment{.function = function.value_or("this frame")};
    std::map<std::pair<int, int>, RankSet> byLevels;
    for (const auto& [ranks, answer] : groups) {
        if (const auto level = answer ? levelOf(answer->frames, function, depth) : std::nullopt) {
            alignment.ranks |= ranks;
            byLevels[{*level, answer->level}] |= ranks;
        } else {
            alignment.complete = false;
        }
    }
    for (const auto& [levels, ranks] : byLevels) {
        alignment.levels.push_back({ranks, levels.first, levels.second});
    }
    co_return alignment;
}

Task<SharedResult> Frames::ask(const Alignment& alignment, Request request) {
    auto moves = alignment.levels;
    std::erase_if(moves, [](const auto& group) { return group.level == group.selected; });
    if (moves.empty()) {
        return session_.ask(request);
    }
    const int level = moves.front().level;
    const bool oneLevel =
        std::ranges::all_of(alignment.levels, [&](const auto& group) { return group.level == level; });
    if (oneLevel && traitsOf(request.command).looks &&
        (alignment.complete || request.ranks == alignment.ranks.toString())) {
        request.at.frame = level;
        return session_.ask(request);
    }
    // A request names one level for all its ranks, and `compare` or a watchpoint cannot be asked for in
    // parts.
    for (const auto& move : moves) {
        session_.ask(command::SelectFrame{move.level}, move.ranks);
    }
    auto result = session_.ask(request);
    for (const auto& move : moves) {
        session_.ask(command::SelectFrame{move.selected}, move.ranks);
    }
    return result;
}

// One request for each level, all in one round trip.
Task<Result<Answers<ValueText>>> Frames::print(Alignment alignment, command::Print print) {
    std::map<int, RankSet> byLevel;
    for (const auto& group : alignment.levels) {
        byLevel[group.level] |= group.ranks;
    }
    std::vector<Task<TypedResult<reply::Values>>> asked;
    asked.reserve(byLevel.size());
    for (const auto& [level, ranks] : byLevel) {
        asked.push_back(session_.askAtStop(print, ranks, {.frame = level}));
    }
    Merger<Result<ValueText>> values;
    for (auto& asking : asked) {
        const auto result = co_await asking;
        if (result.reply().groups.empty()) {
            co_return fail(result.error());
        }
        values.add(result.reply().groups);
    }
    co_return values.take();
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
