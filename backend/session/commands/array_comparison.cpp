// `compare` for arrays: each rank's against that of the lowest rank that has it.

#include "session/commands/commands.hpp"

#include "base/numbers.hpp"
#include "present/comparison.hpp"
#include "session/data/array_difference.hpp"

namespace rankdbg::session::commands {
namespace {

constexpr std::int64_t piece = 131072;       // elements in one rank's answer
constexpr std::int64_t inFlight = 8 * piece; // in all the answers to one question

using Pieces = Answers<wire::answer::ArrayPiece>;

struct Peer {
    ArrayData array;
    ArrayDifference difference;
};

class Comparer {
public:
    Comparer(Call call, std::string expression)
        : call_(std::move(call)), expression_(std::move(expression)) {}

    // `shapes` has an array for one rank at least.
    Task<Answers<ComparedValue>> run(Pieces shapes) {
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
    void sort(const Pieces& shapes) {
        for (const auto& [ranks, answer] : shapes) {
            if (answer && peers_.empty()) {
                reference_ = ranks.front();
                array_ = answer->array;
            }
            if (!answer) {
                settled_.add(ranks, fail(answer.error()));
            } else if (auto mismatch = mismatchOf(answer->array, array_, reference_)) {
                settled_.add(ranks, ComparedValue{{std::move(*mismatch)}});
            } else {
                for (const Rank rank : ranks.list()) {
                    peers_[rank].array = answer->array;
                }
            }
        }
    }

    // Ranks that do not give the piece leave the comparison, with their error.
    Task<Pieces> read(RankSet ranks, std::int64_t first, std::int64_t count) {
        const auto those = call_.on(std::move(ranks));
        const wire::query::ReadArray query{expression_, first, count};
        auto pieces = (co_await askStopped(those, query)).groups;
        const auto bytes = static_cast<std::size_t>(count) * sizeOfNumber(array_.dtype);
        RankSet missing = those.ranks - ranksOf(pieces);
        drop(missing, {"The rank did not answer.", ErrorKind::Lost});
        for (const auto& [theirs, answer] : pieces) {
            if (!answer || answer->bytes.size() != bytes) {
                drop(theirs, answer ? Error{"The array changed while it was read.", ErrorKind::Unavailable}
                                    : answer.error());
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
            if (expected.empty() || call_.limit.cancellation.cancelled()) {
                drop(batch, expected.empty() ? Error{"The array to compare it with cannot be read.",
                                                     ErrorKind::Unavailable}
                                             : Error{"The comparison was broken off.", ErrorKind::Cancelled});
                continue;
            }
            const auto pieces = co_await read(batch, first, count);
            for (const auto& [ranks, answer] : pieces) {
                for (const Rank rank : ranks.list()) {
                    peers_.at(rank).difference.add(array_.dtype, first, answer->bytes,
                                                   expected.front().value->bytes);
                }
            }
        }
    }

    void drop(const RankSet& ranks, const Error& why) {
        settled_.add(ranks, fail(why));
        for (const Rank rank : ranks.list()) {
            peers_.erase(rank);
        }
    }

    Call call_;
    std::string expression_;
    Rank reference_;
    ArrayData array_;            // the reference rank's
    std::map<Rank, Peer> peers_; // those that are still compared, the reference among them
    Merger<Result<ComparedValue>> settled_;
};

// The ranks outside the largest group of equal answers. In a tie, the reference's group is the rule.
Groups<Label> oddOnes(const Answers<ComparedValue>& groups) {
    RankSet answered;
    RankSet commonest;
    for (const auto& [ranks, answer] : groups) {
        answered |= answer ? ranks : RankSet();
        commonest = answer && ranks.size() > commonest.size() ? ranks : commonest;
    }
    return answered == commonest ? Groups<Label>()
                                 : Groups<Label>{{answered - commonest, {.value = "differs"}}};
}

} // namespace

Task<std::optional<reply::Compared>> compareArrays(Call call, std::string expression) {
    const wire::query::ReadArray query{expression};
    auto shapes = (co_await askStopped(call, query)).groups;
    if (std::ranges::none_of(
            shapes, [](const auto& group) { return group.value && !group.value->array.shape.empty(); })) {
        co_return std::nullopt;
    }
    Comparer comparer(call, expression);
    const auto groups = co_await comparer.run(std::move(shapes));
    co_return reply::Compared{
        groups, Comparison{.odd = oddOnes(groups), .leftOut = unlessEmpty(ranksOf(errorsIn(groups)))}};
}

} // namespace rankdbg::session::commands
