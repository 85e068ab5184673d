// Sends and receives, one-sided transfers, and writes to files.

#include "checks/run/choices.hpp"
#include "checks/run/directed_receives.hpp"
#include "checks/run/operations.hpp"

namespace rankdbg::check {
namespace {

// The positions of one side of a transfer. The count and the datatype follow the buffer, and the tag the
// peer.
struct Envelope {
    int buffer;
    int peer;
    int comm;
};

runs::Record recordOf(const Call& call, Envelope at, const char* name) {
    const int peer = call.integer(at.peer);
    runs::Record record{.peer = peer == library.abi.anySource ? -1 : peer,
                        .tag = portableTag(call.integer(at.peer + 1))};
    return record.named(name);
}

runs::Key nextBetween(const Context& comm, const runs::Record& record) {
    return nextIn({comm.name, static_cast<std::uint64_t>(record.name.front()),
                   static_cast<std::uint64_t>(record.peer), static_cast<std::uint64_t>(record.tag)});
}

Start startOfSend(const Call& call, Envelope at) {
    if (call.integer(at.peer) == library.abi.procNull) {
        return [](Call& /*starter*/) { return Finish(); };
    }
    return [record = recordOf(call, at, "send"), pieces = piecesAt(call, at.buffer),
            comm = contextOf(Over::Comm, call.handle(at.comm))](Call& starter) mutable {
        record.key = nextBetween(comm, record);
        tellStep(starter, record, pieces, &comm);
        return Finish();
    };
}

// By the place of its posting, since receives may complete in any order.
Finish finishOfReceive(runs::Key post, Pieces pieces, bool wildcard) {
    return [post, pieces = std::move(pieces), wildcard](const Call& ender, const void* status) mutable {
        int cancelled = 0;
        std::int64_t bytes = 0;
        real<"PMPI_Test_cancelled">(status, &cancelled);
        real<"PMPI_Get_elements_x">(status, library.byte, &bytes);
        if (cancelled != 0) {
            return;
        }
        if (wildcard) {
            noteSource(post, status);
        }
        for (auto& piece : pieces) {
            piece.count = std::min(piece.count, bytes / std::max<std::int64_t>(piece.shape->size, 1) + 1);
        }
        tellInput(ender, {.key = {post.channel + 1, post.ordinal}, .act = runs::Act::Input}, pieces,
                  static_cast<std::size_t>(bytes));
    };
}

Start startOfReceive(const Call& call, Envelope at) {
    if (call.integer(at.peer) == library.abi.procNull) {
        return [](Call& /*starter*/) { return Finish(); };
    }
    return [record = recordOf(call, at, "receive"), pieces = piecesAt(call, at.buffer),
            comm = contextOf(Over::Comm, call.handle(at.comm))](Call& starter) mutable {
        const bool wildcard = record.peer == -1 || record.tag == -1;
        record.key = nextBetween(comm, record);
        tellStep(starter, record, {}, &comm);
        if (wildcard && (starter.id == Id::Recv || starter.id == Id::Irecv)) {
            directReceive(starter, record.key);
        }
        return finishOfReceive(record.key, pieces, wildcard);
    };
}

int lastOf(const Call& call, int status) {
    return call.spec().made >= 0 ? call.spec().made : status;
}

// The record's tag says that it is of a window or a file.
int followOutput(Call& call, const Context& over, runs::Record record, const Pieces& pieces) {
    record.key = nextIn({over.name, static_cast<std::uint64_t>(record.peer)});
    tellStep(call, record, pieces);
    return call.forward();
}

} // namespace

int followSend(Call& call) {
    return carryOut(call, formOfCall(call), call.spec().made, startOfSend(call, {0, 3, 5}));
}

int followReceive(Call& call) {
    const auto written = call.words;
    const int status = carryOut(call, formOfCall(call), lastOf(call, 6), startOfReceive(call, {0, 3, 5}));
    if (status == 0 && call.id == Id::Irecv && call.words != written) {
        noteDirected(call, written);
    }
    return status;
}

int followExchange(Call& call) {
    const int comm = call.spec().on;
    const bool replaces = call.id == Id::Sendrecv_replace || call.id == Id::Isendrecv_replace;
    startOfSend(call, {0, 3, comm})(call);
    return carryOut(call, formOfCall(call), lastOf(call, comm + 1),
                    startOfReceive(call, {replaces ? 0 : 5, comm - 2, comm}));
}

// Its probe has followed the saved order.
int followMatchedReceive(Call& call) {
    return carryOut(call, call.id == Id::Mrecv ? Form::Blocking : Form::Nonblocking, 4, [](Call& starter) {
        return finishOfReceive(nextIn({'M'}), piecesAt(starter, 0), false);
    });
}

int followAccess(Call& call) {
    const bool fetches = call.id == Id::Get_accumulate || call.id == Id::Rget_accumulate;
    const bool single = call.id == Id::Fetch_and_op;
    const bool puts = call.id == Id::Put || call.id == Id::Rput;
    const int peerAt = fetches ? 6 : 3;
    const int windowAt = single ? 6 : peerAt + (puts ? 4 : 5);
    const bool onlyReads =
        !puts && call.handle(windowAt - 1) == library.ops[static_cast<std::size_t>(Op::NoOp)];
    // How often a rank polls depends on the others.
    if (call.integer(peerAt) == library.abi.procNull || onlyReads) {
        return call.forward();
    }
    const auto& window = contextOf(Over::Window, call.handle(windowAt));
    runs::Record record{.peer = call.integer(peerAt),
                        .tag = 'W',
                        .detail = window.dynamic ? -1 : static_cast<std::int64_t>(call.word(peerAt + 1))};
    return followOutput(call, window, record.named(puts ? "put" : "accumulate"),
                        single ? Pieces{{call.word(0), 1, shapeOf(call.handle(2))}} : piecesAt(call, 0));
}

int followWrite(Call& call) {
    const bool placed = std::string_view(call.name()).find("write_at") != std::string_view::npos;
    runs::Record record{.tag = 'F', .detail = placed ? static_cast<std::int64_t>(call.word(1)) : -1};
    return followOutput(call, contextOf(Over::File, call.word(0)), record.named("file_write"),
                        piecesAt(call, placed ? 2 : 1));
}

} // namespace rankdbg::check
