#include "checks/mpi/messages/notes.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/holds.hpp"
#include "rank_abi/mpi_records.hpp"

#include <deque>
#include <map>
#include <unordered_set>

namespace rankdbg::check {
namespace {

struct Outgoing {
    Note note;
    Word request = 0;
};

struct KeptSend {
    Word request;
    std::unique_ptr<char[]> memory;
};

struct Post {
    std::deque<Outgoing> outgoing;
    std::deque<KeptSend> kept;
    std::vector<std::int64_t> sentTo;
    Note incoming;
    Word receive = 0; // persistent
    bool listening = false;
    std::uint64_t arrivals = 0;
    std::multimap<std::uint64_t, Note> waiting; // by channel, in order
    std::unordered_set<std::uint64_t> distrusted;
};
Lasting<Post> post;

constexpr int noteSize = sizeof(Note);

std::uint64_t keyOfChannel(const Channel& channel) {
    return mpi::mix(channel.comm,
                    static_cast<std::uint64_t>(channel.source) << 32U | static_cast<unsigned>(channel.tag));
}

void expectNote() {
    if (!std::exchange(post->listening, true)) {
        real<"PMPI_Start">(&post->receive);
    }
}

void reapNotes() {
    while (!post->outgoing.empty() && isDone(post->outgoing.front().request)) {
        post->outgoing.pop_front();
    }
}

// True if the next note is now in `incoming`.
bool receiveOne() {
    expectNote();
    if (!isDone(post->receive)) {
        return false;
    }
    post->listening = false;
    post->incoming.arrival = ++post->arrivals;
    return true;
}

void fileIncoming() {
    const Note& note = post->incoming;
    if (note.voids) {
        distrust(note.channel);
    } else if (isTrusted(note.channel)) {
        post->waiting.emplace(keyOfChannel(note.channel), note);
    }
}

bool takeInOne() {
    return receiveOne() && (fileIncoming(), true);
}

// Takes a send that is not done to the back, so that one slow receiver holds up no other's memory.
void reapKeptSends() {
    for (int tries = 0; tries < 2 && !post->kept.empty(); ++tries) {
        if (!isDone(post->kept.front().request)) {
            post->kept.push_back(std::move(post->kept.front()));
        }
        post->kept.pop_front();
    }
}

} // namespace

void beginNotes() {
    post->sentTo.resize(static_cast<std::size_t>(library.worldSize));
    real<"PMPI_Recv_init">(&post->incoming, noteSize, library.byte, library.abi.anySource, 0, library.twin,
                           &post->receive);
}

void prepareForNote() {
    expectNote();
    reapNotes();
}

void sendNote(const Comm& comm, int peer, int tag, Note note) {
    if (post->outgoing.size() > 1) { // otherwise that can wait until no message does
        reapNotes();
    }
    note.channel = {comm.id, comm.rank, tag};
    note.sender = ownRank;
    note.ticks = std::exchange(nextNoteTicks, false);
    note.clock = note.ticks ? raceClock++ : raceClock;
    auto& sent = post->outgoing.emplace_back(Outgoing{note});
    ++post->sentTo[static_cast<std::size_t>(comm.worldRank(peer))];
    real<"PMPI_Isend">(&sent.note, noteSize, library.byte, comm.worldRank(peer), 0, library.twin,
                       &sent.request);
}

void voidChannel(const Comm& comm, int peer, int tag) {
    sendNote(comm, peer, tag, {.voids = true});
}

void distrust(const Channel& channel) {
    post->distrusted.insert(keyOfChannel(channel));
    post->waiting.erase(keyOfChannel(channel));
    noteLimit("After a send is cancelled, has failed or has gone unseen, the messages with its peer and tag "
              "are no longer compared.");
}

bool isTrusted(const Channel& channel) {
    return post->distrusted.empty() || !post->distrusted.contains(keyOfChannel(channel));
}

std::uint64_t takeInNotes() {
    while (takeInOne()) {
    }
    return post->arrivals;
}

std::optional<Note> takeNote(const Channel& channel, std::size_t skipped, std::int64_t bytes) {
    constexpr double patience = 10;
    auto& waiting = post->waiting;
    const auto key = keyOfChannel(channel);
    if (waiting.empty() && skipped == 0 && receiveOne()) { // mostly the next note is the one
        if (const Note& note = post->incoming; keyOfChannel(note.channel) == key &&
                                               note.amount.bytes == bytes && !note.voids &&
                                               isTrusted(channel)) {
            return note;
        }
        fileIncoming();
    }
    const bool threaded = library.threadLevel == library.abi.threadMultiple && bytes >= 0;
    auto found = waiting.end();
    const auto search = [&] {
        const auto holds = [&](auto at) { return at != waiting.end() && at->first == key; };
        const auto first = waiting.lower_bound(key);
        found = first;
        for (std::size_t left = skipped; left > 0 && holds(found); --left) {
            ++found;
        }
        if (threaded && !(holds(found) && found->second.amount.bytes == bytes)) {
            for (found = first; holds(found) && found->second.amount.bytes != bytes; ++found) {
            }
        }
        return holds(found) || !isTrusted(channel);
    };
    if (!search() && !(takeInOne() && search()) &&
        !pollUntil([&] { return takeInOne(), search(); }, patience)) {
        distrust(channel);
    }
    return isTrusted(channel) ? std::optional(waiting.extract(found).mapped()) : std::nullopt;
}

std::vector<Note> endNotes() {
    std::int64_t expected = 0;
    std::vector<std::int64_t> sentBy(post->sentTo.size());
    constexpr int countSize = sizeof(std::int64_t);
    real<"PMPI_Alltoall">(post->sentTo.data(), countSize, library.byte, sentBy.data(), countSize,
                          library.byte, library.twin);
    for (const auto count : sentBy) {
        expected += count;
    }
    pollUntil([&] { return takeInNotes() >= static_cast<std::uint64_t>(expected); });
    for (auto& sent : post->outgoing) {
        real<"PMPI_Wait">(&sent.request, library.abi.statusIgnore);
    }
    expectNote();
    real<"PMPI_Cancel">(&post->receive);
    real<"PMPI_Wait">(&post->receive, library.abi.statusIgnore);
    real<"PMPI_Request_free">(&post->receive);
    for (auto& send : post->kept) {
        if (!isDone(send.request)) {
            real<"PMPI_Request_free">(&send.request);
        }
    }
    std::vector<Note> left;
    for (const auto& [key, note] : post->waiting) {
        if (note.channel.tag != collectiveTag) {
            left.push_back(note);
        }
    }
    return left;
}

void keepSending(Word request, std::unique_ptr<char[]> memory) {
    reapKeptSends();
    post->kept.push_back({request, std::move(memory)});
}

bool hasManyKeptSends() {
    constexpr std::size_t most = 1024;
    if (post->kept.size() >= most) {
        reapKeptSends();
    }
    return post->kept.size() >= most;
}

} // namespace rankdbg::check
