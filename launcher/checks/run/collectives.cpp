// What a rank gives to a collective is a step, and what it gets is an input, or the result of a reduction.

#include "checks/calls/forms.hpp"
#include "checks/run/growth.hpp"
#include "checks/run/operations.hpp"

#include <algorithm>

namespace rankdbg::check {
namespace {

class Buffers {
public:
    Buffers(const Call& call, const Context& comm)
        : call_(call), comm_(comm), form_(formOfCollective(call.id)) {}

    [[nodiscard]] std::optional<int> root() const {
        return call_.spec().root >= 0 ? std::optional(call_.integer(call_.spec().root)) : std::nullopt;
    }

    // In place, a rank gives what its receive buffer holds: all of it, or in a gather its own block.
    [[nodiscard]] Pieces given() const {
        const bool inPlace = call_.word(0) == library.constants.inPlace;
        if (form_.name == "reduce_scatter") {
            std::int64_t total = 0;
            for (int rank = 0; rank < comm_.size; ++rank) {
                total += call_.countIn(2, rank);
            }
            return pieceOf(call_.word(inPlace ? 1 : 0), total, call_.handle(3));
        }
        if (!uses(form_.send)) {
            return {};
        }
        if (inPlace && form_.op < 0) {
            return of(form_.receive, false,
                      form_.send.blocks == Blocks::One ? std::optional(comm_.rank) : std::nullopt);
        }
        auto side = form_.send;
        side.buffer = inPlace ? form_.receive.buffer : side.buffer;
        return of(side, true);
    }

    [[nodiscard]] Pieces received() const {
        if (form_.name == "reduce_scatter") {
            return pieceOf(call_.word(1), call_.countIn(2, comm_.rank), call_.handle(3));
        }
        return uses(form_.receive) && call_.word(form_.receive.buffer) != library.constants.inPlace
                   ? of(form_.receive, false)
                   : Pieces();
    }

private:
    static Pieces pieceOf(Word address, std::int64_t count, Word type) {
        return count > 0 ? Pieces{{address, count, shapeOf(type)}} : Pieces();
    }

    [[nodiscard]] bool uses(const Side& side) const {
        return side.isUsedBy({.rank = comm_.rank, .inter = comm_.inter, .root = root()},
                             library.constants.root);
    }

    [[nodiscard]] Pieces blockOf(const Side& side, int index) const {
        const bool listed = side.displacements >= 0;
        const auto type =
            form_.hasTypeArrays() ? handleAt(call_.pointer(side.type), index) : call_.handle(side.type);
        auto pieces = pieceOf(call_.word(side.buffer),
                              listed ? call_.countIn(side.count, index) : call_.count(side.count), type);
        for (auto& piece : pieces) {
            const auto offset = !listed ? index * piece.count
                                : call_.large || (form_.hasTypeArrays() && form_.isNeighborly())
                                    ? call_.pointer<std::int64_t>(side.displacements)[index]
                                    : call_.pointer<int>(side.displacements)[index];
            piece.address += static_cast<Word>(offset * (form_.hasTypeArrays() ? 1 : piece.shape->extent));
        }
        return pieces;
    }

    [[nodiscard]] Pieces of(const Side& side, bool sends, std::optional<int> only = {}) const {
        if (side.blocks == Blocks::One || only) {
            return blockOf(side, only.value_or(0));
        }
        const auto neighbors = form_.isNeighborly() ? neighborsOf(comm_.handle, comm_.rank) : std::nullopt;
        const auto peers =
            !neighbors ? std::vector<int>(static_cast<std::size_t>(form_.op >= 0 ? comm_.size : comm_.peers))
            : sends    ? neighbors->second
                       : neighbors->first;
        Pieces all;
        for (int index = 0; index < std::ssize(peers); ++index) {
            for (auto& piece : peers[static_cast<std::size_t>(index)] != library.abi.procNull
                                   ? blockOf(side, index)
                                   : Pieces()) {
                if (!all.empty() && all.back().shape == piece.shape &&
                    all.back().address + static_cast<Word>(all.back().count * piece.shape->extent) ==
                        piece.address) {
                    all.back().count += piece.count;
                } else {
                    all.push_back(std::move(piece));
                }
            }
        }
        return all;
    }

    const Call& call_;
    const Context& comm_;
    const CollectiveForm& form_;
};

runs::Record recordOfCollective(const Call& call, const Context& comm, std::optional<int> root) {
    const auto& form = formOfCollective(call.id);
    const bool fence = formOfCall(call) == Form::Blocking && comm.overall && !form.isNeighborly();
    runs::Record record{.act = fence ? runs::Act::Fence : runs::Act::Step,
                        .peer = std::max(root.value_or(-1), -1),
                        .detail = form.op >= 0 ? std::ranges::find(library.ops, call.handle(form.op)) -
                                                     library.ops.begin()
                                               : -1};
    return record.named(form.name);
}

} // namespace

int followCollective(Call& call) {
    const auto comm = contextOf(Over::Comm, call.handle(call.spec().on));
    const Buffers buffers(call, comm);
    const auto& form = formOfCollective(call.id);
    const bool reduces = form.op >= 0;
    const bool overall = comm.overall && (form.name == "reduce" || form.name == "allreduce");
    // Only the ranks together know whether every input agreed, and only a blocking call may make them meet.
    const bool consults = reduces && formOfCall(call) == Form::Blocking && !comm.inter &&
                          runMode == runs::Settings::Mode::Compare && sameRankCount;
    const auto start = [=, record = recordOfCollective(call, comm, buffers.root()), given = buffers.given(),
                        received = buffers.received()](Call& starter) {
        auto step = record;
        step.key = nextIn({comm.name, 'C'});
        std::array<std::int64_t, 1> inputs = {static_cast<int>(tellStep(starter, step, given, &comm))};
        if (consults) {
            combineOverRanks(inputs, Op::Max, comm.handle);
        }
        auto outcome = record;
        outcome.act = overall ? runs::Act::Overall : reduces ? runs::Act::Result : runs::Act::Input;
        outcome.key = nextIn({comm.name, 'R', static_cast<std::uint64_t>(outcome.act)});
        return received.empty() ? Finish() : [=](const Call& ender, const void* /*status*/) {
            reduces ? tellResult(ender, outcome, received, static_cast<Likeness>(inputs[0]), consults)
                    : tellInput(ender, outcome, received);
        };
    };
    return carryOut(call, formOfCall(call), call.spec().made, start);
}

} // namespace rankdbg::check
