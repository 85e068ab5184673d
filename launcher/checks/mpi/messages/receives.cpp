#include "checks/mpi/messages/receives.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/messages/requests.hpp"

#include <cstring>

namespace rankdbg::check {
namespace {

// A receive or probe from any source, as it has matched.
struct Choice {
    Channel matched{};
    bool anyTag = false;
    int sender = 0;
    std::uint64_t clock = 0;
    std::uint64_t order = 0;
    Id id = Id::Recv;
    const Site* site = nullptr;
};

Lasting<std::list<ReceivePtr>> postedReceives;
std::size_t unsettledReceives = 0; // those of them that have finished
std::uint64_t receivesPosted = 0;
std::array<Choice, 16> recentChoices;
std::size_t choicesMade = 0;
Lasting<std::unordered_map<Word, ReceivePtr>> probedMessages;

Channel channelIn(const void* status, const Comm& comm) {
    std::array<int, 2> sourceAndTag{};
    std::memcpy(&sourceAndTag, static_cast<const char*>(status) + library.abi.sourceOffset,
                sizeof sourceAndTag);
    return {comm.id, sourceAndTag[0], sourceAndTag[1]};
}

bool isWildcard(const Envelope& asked) {
    return asked.peer == library.abi.anySource || asked.tag == library.abi.anyTag;
}

void noteChoice(const Envelope& asked, const Channel& matched, std::uint64_t order, Id id, const Site* site) {
    if (asked.peer == library.abi.anySource && matched.source >= 0 &&
        matched.source < asked.comm->peerCount()) {
        recentChoices[choicesMade++ % recentChoices.size()] = {matched,
                                                               asked.tag == library.abi.anyTag,
                                                               asked.comm->worldRank(matched.source),
                                                               raceClock++,
                                                               order,
                                                               id,
                                                               site};
    }
}

void checkRaces(const Note& note, std::uint64_t order) {
    for (std::size_t index = 0; index < std::min(choicesMade, recentChoices.size()); ++index) {
        const Choice& choice = recentChoices[index];
        if (note.clock <= choice.clock && choice.order < order && choice.matched.comm == note.channel.comm &&
            choice.sender != note.sender && (choice.anyTag || choice.matched.tag == note.channel.tag)) {
            report({.kind = Kind::MessageRace,
                    .site = choice.site,
                    .first = {"sent", note.site, note.sender},
                    .elsewhere = true},
                   [&] {
                       return format("%s from MPI_ANY_SOURCE has matched rank %d, but could as well have "
                                     "matched {who}, which sent{at}. "
                                     "Another run may differ.",
                                     nameOf(choice.id), choice.sender);
                   });
        }
    }
}

// How many notes of its channel belong to earlier receives. Nothing while that is unknown.
std::optional<std::size_t> notesBefore(const Receive& receive) {
    const Channel& channel = *receive.matched;
    std::size_t count = 0;
    for (auto at = postedReceives->begin(); at != receive.place; ++at) {
        const Receive& earlier = **at;
        const auto& [comm, peer, tag] = earlier.asked;
        if (earlier.matched) {
            count += comm->id == channel.comm && earlier.matched->source == channel.source &&
                             earlier.matched->tag == channel.tag
                         ? 1
                         : 0;
        } else if (comm->id == channel.comm && (peer == channel.source || peer == library.abi.anySource) &&
                   (tag == channel.tag || tag == library.abi.anyTag)) {
            if (earlier.cancelling || isWildcard(earlier.asked)) {
                return std::nullopt;
            }
            ++count;
        }
    }
    return count;
}

void settle(const Call& call, const ReceivePtr receive,
            std::size_t skipped) { // NOLINT: it outlives its place
    postedReceives->erase(receive->place);
    --unsettledReceives;
    const Channel& channel = *receive->matched;
    receive->note = takeNote(channel, skipped, receive->bytes);
    if (receive->note && receive->bytes >= 0 && receive->bytes != receive->note->amount.bytes) {
        distrust(channel);
        receive->note.reset();
    }
    if (receive->note) {
        raceClock = std::max(raceClock, receive->note->clock + (receive->note->ticks ? 1 : 0));
        checkRaces(*receive->note, receive->order);
        compareWithNote(call, *receive);
    }
    noteChoice(receive->asked, channel, receive->order, receive->id, receive->site);
}

// Taking a note may let other threads change the list, so each round starts anew.
void settleWhatCanBe(const Call& call) {
    constexpr std::size_t mostUnsettled = 256;
    for (auto at = postedReceives->begin(); unsettledReceives > 0 && at != postedReceives->end();) {
        const auto skipped = (*at)->matched ? notesBefore(**at) : std::nullopt;
        if (!skipped && (*at)->matched && unsettledReceives > mostUnsettled) {
            distrust(*(*at)->matched);
        } else if (!skipped) {
            ++at;
            continue;
        }
        settle(call, *at, skipped.value_or(0));
        at = postedReceives->begin();
    }
}

bool isReadySend(Id id) {
    return id == Id::Rsend || id == Id::Irsend || id == Id::Rsend_init;
}

} // namespace

std::optional<Envelope> useEnvelope(Call& call, const CommPtr& comm, int peerAt, bool receives) {
    Envelope envelope{comm, call.integer(peerAt), call.integer(peerAt + 1)};
    if (!comm) {
        return std::nullopt;
    }
    const bool special =
        envelope.peer == library.abi.procNull || (receives && envelope.peer == library.abi.anySource);
    if (!special && (envelope.peer < 0 || envelope.peer >= comm->peerCount())) {
        call.reject([&] {
            if (envelope.peer == library.abi.anySource) {
                return format(
                    "gets the destination %d, which is no rank. MPI_ANY_SOURCE is only for receives.",
                    envelope.peer);
            }
            return format("gets the %s %d, but the communicator has the ranks 0 to %d.",
                          receives ? "source" : "destination", envelope.peer, comm->peerCount() - 1);
        });
        return std::nullopt;
    }
    if (!(receives && envelope.tag == library.abi.anyTag) &&
        (envelope.tag < 0 || envelope.tag > library.tagBound)) {
        call.reject([&] {
            return format("gets the tag %d, which is not from 0 to %d.%s", envelope.tag, library.tagBound,
                          envelope.tag == library.abi.anyTag ? " MPI_ANY_TAG is only for receives." : "");
        });
    }
    return envelope;
}

ReceivePtr postReceive(const Call& call, const Envelope& asked, const Region* region) {
    if (!asked.hasNotes()) {
        return nullptr;
    }
    auto receive = std::make_shared<Receive>(Receive{asked, call.id, call.site});
    if (region != nullptr) {
        receive->expect(*region);
    }
    receive->order = ++receivesPosted;
    receive->notesBefore = call.site->passes == 1 && region != nullptr ? takeInNotes() : 0;
    prepareForNote();
    receive->place = postedReceives->insert(postedReceives->end(), receive);
    return receive;
}

void finishReceive(const Call& call, const ReceivePtr& receive, const void* status, bool failed) {
    const auto& asked = receive->asked;
    ++newsHeard;
    int cancelled = 0;
    if (receive->cancelling && status != nullptr) {
        real<"PMPI_Test_cancelled">(status, &cancelled);
    }
    const auto channel = isWildcard(asked) && status != nullptr
                             ? channelIn(status, *asked.comm)
                             : Channel{asked.comm->id, asked.peer, asked.tag};
    if (cancelled != 0 || channel.source < 0 || channel.source >= asked.comm->peerCount() ||
        channel.tag < 0) {
        postedReceives->erase(receive->place);
    } else {
        // MPICH leaves the count of these two unset.
        const bool counted = !failed && status != nullptr && receive->id != Id::Isendrecv &&
                             receive->id != Id::Isendrecv_replace;
        if (int bytes = 0; counted && real<"PMPI_Get_count">(status, library.byte, &bytes) == 0) {
            receive->bytes = std::max(bytes, -1);
        }
        receive->matched = channel;
        ++unsettledReceives;
    }
    settleWhatCanBe(call);
}

void compareWithNote(const Call& call, const Receive& receive) {
    if (!receive.note || !receive.room) {
        return;
    }
    const Note& note = *receive.note;
    const auto match = compareMessage(note.amount, *receive.room, receive.pattern.get());
    const bool early = isReadySend(note.id) && note.arrival <= receive.notesBefore;
    const bool tooLong = note.amount.bytes > receive.room->bytes;
    if ((match == Match::Same && !early) || (tooLong && receive.asked.comm->tolerant)) {
        return;
    }
    takeInNotes(); // the sender may have cancelled the message that this note is of
    const Related sent{"sent", note.site, note.sender};
    const Related posted = receive.site != call.site ? Related{"posted", receive.site->key} : Related{};
    if (isTrusted(note.channel) && early) {
        call.error(
            Kind::InvalidArgument,
            [&] {
                return format(
                    "%s was posted after {who} had called %s{at}, which needs the receive to be there.",
                    nameOf(receive.id), nameOf(note.id));
            },
            sent, posted);
    } else if (isTrusted(note.channel)) {
        const auto kind = match == Match::OtherCount ? Kind::Truncation : Kind::TypeMismatch;
        report({kind, match != Match::Alike, call.site, sent, posted}, [&] {
            return format("%s %s %s, but {who} sent %s{at}.%s", nameOf(receive.id),
                          kind == Kind::Truncation ? "has room for" : "expects",
                          describe(*receive.room).c_str(), describe(note.amount).c_str(),
                          match == Match::Alike ? alikeRemark : "");
        });
    }
}

void endMessages(const Call& call) {
    for (const Note& note : endNotes()) {
        // A receive that was never completed has its own finding, and may have got this message.
        if (std::ranges::none_of(*postedReceives, [&](const ReceivePtr& open) {
                return open->asked.comm->id == note.channel.comm;
            })) {
            call.error(Kind::Unreceived,
                       [&] {
                           return format(
                               "A message is never received: {who} sent %s with the tag %d by %s{at}.",
                               describe(note.amount).c_str(), note.channel.tag, nameOf(note.id));
                       },
                       {"sent", note.site, note.sender});
        }
    }
    for (const auto& [handle, receive] : *probedMessages) {
        call.error(Kind::Unreceived,
                   [] { return "A message that was matched by a probe{at} is never received."; },
                   {"matched", receive->site->key});
    }
}

int checkProbe(Call& call) {
    const auto asked = useEnvelope(call, useComm(call, 2), 0, true);
    const bool tries = call.spec().role == mpi::Role::TryProbe;
    const int messageAt = call.spec().made;
    const int statusAt = 3 + (tries ? 1 : 0) + (messageAt >= 0 ? 1 : 0);
    if (!asked || (tries && !call.require(3, "the flag")) ||
        (messageAt >= 0 && !call.require(messageAt, "the message")) || !asked->hasNotes()) {
        return call.forward();
    }
    Status spare{};
    call.demandStatus(statusAt, &spare);
    const int status = call.forward();
    if (status != 0 || (tries && *call.pointer<int>(3) == 0)) {
        return status;
    }
    if (messageAt < 0) {
        ++newsHeard;
        noteChoice(*asked, channelIn(call.pointer(statusAt), *asked->comm), receivesPosted, call.id,
                   call.site);
        return status;
    }
    const auto receive = (*probedMessages)[handleAt(call.pointer(messageAt))] =
        postReceive(call, *asked, nullptr);
    finishReceive(call, receive, call.pointer(statusAt), false);
    return status;
}

int checkMatchedReceive(Call& call) {
    const bool later = call.id == Id::Imrecv;
    checkArguments(call, later ? "...**" : "...*");
    const auto probed =
        call.invalid ? probedMessages->end() : probedMessages->find(handleAt(call.pointer(3)));
    const auto receive = probed != probedMessages->end() ? probedMessages->extract(probed).mapped() : nullptr;
    call.tolerant = call.tolerant || (receive && receive->asked.comm->tolerant);
    // Without one it is MPI_MESSAGE_NO_PROC, whose buffer is not touched.
    const auto region = receive ? useRegion(call, {0, 1, 2}, true, later) : std::nullopt;
    if (region) {
        checkAgainstLoans(call, *region);
        receive->expect(*region);
        receive->id = call.id;
        compareWithNote(call, *receive);
    }
    const int status = call.forward();
    if (Request* request = later && status == 0 ? &addRequest(call, 4) : nullptr;
        request != nullptr && region && request->sharers == 0) {
        request->loans.lend(call, *region);
    }
    return status;
}

} // namespace rankdbg::check
