#include "checks/mpi/collectives/tally.hpp"

#include "checks/mpi/messages/notes.hpp"
#include "rank_abi/mpi_records.hpp"

#include <map>

namespace rankdbg::check {
namespace {

// The answer on types has the signature above these bits, and the datatype's name in them.
constexpr unsigned nameBits = 8;

Question answerOf(Camp own, std::uint64_t answer) {
    own.answer = answer;
    return {own, own};
}

void addCamp(const Camp& from, Camp& into, bool replaces) {
    if (from.size > 0 && into.size > 0 && from.answer == into.answer) {
        const int size = from.size + into.size;
        into = from.rank < into.rank ? from : into;
        into.size = size;
    } else if (from.size > 0 && (into.size == 0 || replaces)) {
        into = from;
    }
}

void addAnswers(const Question& from, Question& into) {
    addCamp(from.lowest, into.lowest, from.lowest.answer < into.lowest.answer);
    addCamp(from.highest, into.highest, from.highest.answer > into.highest.answer);
}

void addEdges(Tally& tally, const Comm& comm, const std::vector<Edge>& edges, bool sent) {
    for (const auto& [peer, amount] : edges) {
        if (amount.bytes > 0) {
            const auto pair = mpi::mix(static_cast<unsigned>(sent ? comm.rank : peer),
                                       static_cast<unsigned>(sent ? peer : comm.rank));
            const auto sign = sent ? std::uint64_t{1} : ~std::uint64_t{0};
            tally.bytesBalance += sign * mpi::mix(pair, static_cast<std::uint64_t>(amount.bytes));
            tally.typesBalance += sign * mpi::mix(pair, amount.digest);
            tally.anyUntyped = tally.anyUntyped || amount.digest == 0;
        }
    }
}

// The camp that this rank should have joined, or null. An intercommunicator's result is of the other side.
const Camp* betterCamp(const Question& own, const Question& all) {
    const auto weight = [](const Camp& camp) {
        return std::tuple(camp.id == Id::Finalize, camp.size, -camp.rank);
    };
    const Camp& larger = weight(all.lowest) > weight(all.highest) ? all.lowest : all.highest;
    return own.lowest.size > 0 && larger.size > 0 && larger.answer != own.lowest.answer ? &larger : nullptr;
}

bool isSplit(const Question& own, const Question& all) {
    return all.lowest.answer != all.highest.answer || betterCamp(own, all) != nullptr;
}

std::string describeCalls(const Camp& own, const Camp& other) {
    const char* name = nameOf(own.id);
    if (own.id != other.id) {
        return format("%s meets %s, which {who} called{at}. All members must call a communicator's "
                      "collectives in the same order.",
                      name, nameOf(other.id));
    }
    if (own.root != other.root) {
        return format("%s has the root %d, but {who} named the root %d{at}.", name, own.root, other.root);
    }
    if (own.op != other.op) {
        return format("%s reduces with %s, but {who} with %s{at}.", name,
                      opNames[static_cast<std::size_t>(own.op)], opNames[static_cast<std::size_t>(other.op)]);
    }
    const char* what = own.id == Id::Cart_create ? "dimensions or periods"
                       : own.id == Id::File_open ? "access modes"
                       : own.id == Id::Win_fence ? "assertions of MPI_MODE_NOPRECEDE or MPI_MODE_NOSUCCEED"
                                                 : "receive counts";
    return format("%s gets other %s than {who} gave it{at}.", name, what);
}

// The sums tell only that some pair differs. So now each rank tells its peers what it sends them.
void findPairs(const Call& call, const Comm& comm, const Related& started, const Motion& motion,
               const Camp& own) {
    for (const auto& [peer, amount] : motion.sends) {
        sendNote(comm, peer, collectiveTag, {.amount = amount, .site = own.site, .id = own.id});
    }
    std::multimap<int, Amount> expected; // a grid may have one neighbour on both sides
    for (const auto& [peer, amount] : motion.receives) {
        expected.emplace(peer, amount);
    }
    std::vector<Note> unmatched;
    for (const auto& edge : motion.receives) {
        const auto note = takeNote({comm.id, edge.peer, collectiveTag}, 0, -1);
        if (!note) {
            return;
        }
        const auto [first, last] = expected.equal_range(edge.peer);
        const auto fitting = std::find_if(
            first, last, [&](const auto& one) { return compare(one.second, note->amount) <= Match::Alike; });
        fitting != last ? void(expected.erase(fitting)) : unmatched.push_back(*note);
    }
    for (const Note& note : unmatched) {
        const auto amount = expected.find(note.channel.source)->second;
        call.error(
            compare(amount, note.amount) == Match::OtherType ? Kind::TypeMismatch : Kind::CollectiveMismatch,
            [&] {
                return format("%s expects %s, but {who} sent %s{at}.", nameOf(own.id),
                              describe(amount).c_str(), describe(note.amount).c_str());
            },
            {"sent", note.site, note.sender}, started);
    }
}

} // namespace

Tally tallyOf(const Call& call, const Comm& comm, const Motion& motion) {
    const auto amount = motion.amount.value_or(Amount());
    const Camp own{0, 1, ownRank, call.site->key, amount, motion.root, call.id, motion.op};
    const auto arguments = mpi::mix(
        mpi::mix(static_cast<unsigned>(motion.root), static_cast<unsigned>(motion.op)), motion.others);
    Tally tally{.call = answerOf(own, mpi::mix(static_cast<unsigned>(call.id), arguments)),
                .clock = raceClock,
                .anyInvalid = call.invalid,
                .anyApart = motion.inPlace == false,
                .flag = motion.flag};
    if (motion.amount) {
        tally.bytes = answerOf(own, static_cast<std::uint64_t>(amount.bytes));
    }
    if (amount.digest != 0 && amount.bytes > 0) {
        tally.types = answerOf(own, mpi::mix(amount.digest, 0) << nameBits | amount.elements);
    }
    addEdges(tally, comm, motion.sends, true);
    addEdges(tally, comm, motion.receives, false);
    return tally;
}

void addTallies(const Tally* from, Tally* into, const int* count, const void* /*type*/) {
    for (const Tally* end = from + *count; from != end; ++from, ++into) {
        addAnswers(from->call, into->call);
        addAnswers(from->bytes, into->bytes);
        addAnswers(from->types, into->types);
        into->bytesBalance += from->bytesBalance;
        into->typesBalance += from->typesBalance;
        into->clock = std::max(into->clock, from->clock);
        into->anyUntyped = into->anyUntyped || from->anyUntyped;
        into->anyInvalid = into->anyInvalid || from->anyInvalid;
        into->anyApart = into->anyApart || from->anyApart;
        into->flag = into->flag || from->flag;
    }
}

bool judgeTally(const Call& call, const Comm& comm, const Site& site, const Motion& motion, const Tally& own,
                const Tally& all) {
    const Camp& mine = own.call.lowest;
    const Related started = &site != call.site ? Related{"started", site.key} : Related{};
    raceClock = std::max(raceClock, all.clock);
    // An invalid call has a finding of its own, and says nothing reliable of its arguments.
    const bool sameCall = all.call.lowest.id == mine.id && all.call.highest.id == mine.id;
    if (all.anyInvalid && sameCall) {
        return false;
    }
    if (isSplit(own.call, all.call)) {
        if (const Camp* other = betterCamp(own.call, all.call); other != nullptr && mine.id != Id::Finalize) {
            call.error(
                Kind::CollectiveMismatch, [&] { return describeCalls(mine, *other); },
                {"called", other->site, other->rank}, started);
        }
        return false;
    }
    if (motion.inPlace == true && all.anyApart) {
        call.warn(
            Kind::CollectiveMismatch,
            [&] {
                return format("%s gets MPI_IN_PLACE here, but not on every rank, as MPI demands. Some "
                              "algorithms rely on that.",
                              nameOf(mine.id));
            },
            started);
    }
    const bool sizesDiffer = isSplit(own.bytes, all.bytes);
    if (const Camp* other =
            sizesDiffer ? betterCamp(own.bytes, all.bytes) : betterCamp(own.types, all.types)) {
        const auto match = compare(mine.amount, other->amount);
        if (match != Match::Same) {
            report({match == Match::OtherCount ? Kind::CollectiveMismatch : Kind::TypeMismatch,
                    match != Match::Alike,
                    call.site,
                    {"called", other->site, other->rank},
                    started},
                   [&] {
                       return format("%s is called with %s, but by {who} with %s{at}.%s", nameOf(mine.id),
                                     describe(mine.amount).c_str(), describe(other->amount).c_str(),
                                     match == Match::Alike ? alikeRemark : "");
                   });
        }
    }
    if (!comm.inter && (all.bytesBalance != 0 || (all.typesBalance != 0 && !all.anyUntyped))) {
        findPairs(call, comm, started, motion, mine);
    }
    return true;
}

} // namespace rankdbg::check
