// `compare` for arrays: each rank's against that of the lowest rank that has it.

#include "session/commands/commands.hpp"

#include "base/numbers.hpp"
#include "session/data/array_difference.hpp"

namespace rankdbg::session::commands {
namespace {

constexpr std::int64_t piece = 131072;       // elements in one rank's answer
constexpr std::int64_t inFlight = 8 * piece; // in all the answers to one question

struct Peer {
    ArrayData array;
    ArrayDifference difference;
};

class Comparer {
public:
    Comparer(Call call, std::string expression)
        : call_(std::move(call)), expression_(std::move(expression)) {}

    // `shapes` has an array for one rank at least.
    Task<Answers> run(Answers shapes) {
        sort(shapes);
        const auto all = elementsOf(array_);
        for (std::int64_t first = 0; first < all && peers_.size() > 1; first += piece) {
            co_await comparePiece(first, std::min(piece, all - first));
        }
        for (const auto& [rank, peer] : peers_) {
            settled_.add(RankSet(rank), peer.difference.answer(peer.array, reference_));
        }
        co_return settled_.take();
    }

private:
    void sort(const Answers& shapes) {
        for (const auto& [ranks, answer] : shapes) {
            if (answer.array && peers_.empty()) {
                reference_ = ranks.front();
                array_ = *answer.array;
            }
            if (!answer.array) {
                settled_.add(ranks, answer);
            } else if (auto mismatch = mismatchOf(*answer.array, array_, reference_)) {
                settled_.add(ranks, {.value = std::move(mismatch)});
            } else {
                for (const Rank rank : ranks.list()) {
                    peers_[rank].array = *answer.array;
                }
            }
        }
    }

    // Ranks that do not give the piece leave the comparison, with their error.
    Task<Answers> read(RankSet ranks, std::int64_t first, std::int64_t count) {
        const Call those{call_.engine, std::move(ranks)};
        const wire::Query query = wire::query::ReadArray{expression_, first, count};
        auto pieces = (co_await askStopped(those, query)).groups;
        const auto bytes = static_cast<std::size_t>(count) * sizeOfNumber(array_.dtype);
        RankSet missing = those.ranks - ranksOf(pieces);
        drop(missing, "The rank did not answer.");
        for (const auto& [theirs, answer] : pieces) {
            if (!answer.value || answer.value->size() != bytes) {
                drop(theirs, answer.error.value_or("The array changed while it was read."));
                missing |= theirs;
            }
        }
        removeRanks(pieces, missing);
        co_return pieces;
    }

    Task<> comparePiece(std::int64_t first, std::int64_t count) {
        const auto expected = co_await read(RankSet(reference_), first, count);
        std::vector<RankSet> batches;
        for (const auto& [rank, peer] : peers_) {
            if (batches.empty() || batches.back().size() >= inFlight / count) {
                batches.emplace_back();
            }
            batches.back() |= rank == reference_ ? RankSet() : RankSet(rank);
        }
        for (const auto& batch : batches) {
            if (expected.empty() || call_.engine.waiter.abandoned()) {
                drop(batch, expected.empty() ? "The array to compare it with cannot be read."
                                             : "The comparison was broken off.");
                continue;
            }
            const auto pieces = co_await read(batch, first, count);
            for (const auto& [ranks, answer] : pieces) {
                for (const Rank rank : ranks.list()) {
                    peers_.at(rank).difference.add(array_.dtype, first, *answer.value,
                                                   *expected.front().value.value);
                }
            }
        }
    }

    void drop(const RankSet& ranks, const std::string& why) {
        settled_.add(ranks, Answer::failure(why));
        for (const Rank rank : ranks.list()) {
            peers_.erase(rank);
        }
    }

    Call call_;
    std::string expression_;
    Rank reference_;
    ArrayData array_;            // the reference rank's
    std::map<Rank, Peer> peers_; // those that are still compared, the reference among them
    Merger<Answer> settled_;
};

// The ranks outside the largest group of equal answers. In a tie, the reference's group is the rule.
Answers oddOnes(const Answers& groups) {
    RankSet answered;
    RankSet commonest;
    for (const auto& [ranks, answer] : groups) {
        answered |= answer.value ? ranks : RankSet();
        commonest = answer.value && ranks.size() > commonest.size() ? ranks : commonest;
    }
    return answered == commonest ? Answers() : Answers{{answered - commonest, {.value = "differs"}}};
}

} // namespace

Task<std::optional<CommandResult>> compareArrays(Call call, std::string expression) {
    const wire::Query query = wire::query::ReadArray{expression};
    auto shapes = (co_await askStopped(call, query)).groups;
    if (std::ranges::none_of(shapes, [](const auto& group) {
            return group.value.array && !group.value.array->shape.empty();
        })) {
        co_return std::nullopt;
    }
    Comparer comparer(call, expression);
    auto result = fromGroups(co_await comparer.run(std::move(shapes)));
    result.comparison = Comparison{.odd = oddOnes(*result.groups)};
    co_return result;
}

} // namespace rankdbg::session::commands
