#include "preload/journal.hpp"

#include "preload/handle_map.hpp"

#include <sys/syscall.h>
#include <unistd.h>

namespace rankdbg::preload {
namespace {

constexpr int mostOperations = decltype(mpi::Records::operations)::capacity;
constexpr int mostChannels = decltype(mpi::Records::channels)::capacity;

mpi::Table<int, mostOperations> freeOperations;
HandleMap<2 * mostOperations> requests;
std::array<Word, mostOperations> requestOfRow;
std::array<std::uint16_t, 2 * mostChannels> channelIndex; // rows, plus one
std::uint64_t posted = 0;

std::size_t rowOf(const mpi::Operation& operation) {
    return static_cast<std::size_t>(&operation - records->operations.rows.data());
}

std::uint16_t& indexEntry(const mpi::Call& key) {
    const auto peerAndTag =
        std::uint64_t{static_cast<std::uint32_t>(key.peer)} << 32U | static_cast<std::uint32_t>(key.tag);
    for (auto at = scatter(static_cast<std::uint64_t>(key.comm) << 52U ^ peerAndTag);; ++at) {
        auto& entry = channelIndex[at % channelIndex.size()];
        if (entry == 0) {
            return entry;
        }
        const mpi::Call& other = records->channels[entry - 1].call;
        // The fields are not compared with &&, which GCC turns into one wide load. See copy().
        if (((other.peer ^ key.peer) | (other.tag ^ key.tag) | (other.comm ^ key.comm)) == 0) {
            return entry;
        }
    }
}

mpi::Channel* channelOf(const mpi::Call& key) {
    if (key.comm == mpi::unknownComm || key.peer < 0) {
        return nullptr;
    }
    auto& channels = records->channels;
    auto& entry = indexEntry(key);
    if (entry == 0) {
        if (channels.used == mostChannels) {
            noteGap(mpi::Gap::Channels);
            return nullptr;
        }
        channels[channels.used] = {};
        copy(channels[channels.used].call, key);
        entry = static_cast<std::uint16_t>(++channels.used);
    }
    return &channels[entry - 1];
}

mpi::Thread* freeThreadRecord() {
    auto& threads = records->threads;
    if (threads.used < decltype(records->threads)::capacity) {
        return &threads[threads.used++];
    }
    for (auto& thread : threads.rows) {
        if (::syscall(SYS_tgkill, ::getpid(), thread.tid, 0) != 0) {
            return &thread;
        }
    }
    noteGap(mpi::Gap::Threads);
    return nullptr;
}

} // namespace

mpi::Thread* threadRecord() {
    if (self.record == nullptr && records->gap != mpi::Gap::Threads) {
        // Some programs call MPI from several threads without having asked for MPI_THREAD_MULTIPLE.
        records->concurrent = records->concurrent || records->threads.used > 0;
        const Change change;
        self.record = freeThreadRecord();
        if (self.record != nullptr) {
            self.row = static_cast<int>(self.record - records->threads.rows.data());
            self.record->tid = static_cast<int>(::syscall(SYS_gettid));
        }
    }
    return self.record;
}

mpi::Operation* addOperation(mpi::Kind kind, const mpi::Call& call, std::int64_t bytes) {
    auto& operations = records->operations;
    if (freeOperations.used == 0 && operations.used == mostOperations) {
        noteGap(mpi::Gap::Requests);
        return nullptr;
    }
    auto& operation =
        operations[freeOperations.used > 0 ? freeOperations[--freeOperations.used] : operations.used++];
    operation = {.bytes = bytes, .kind = kind};
    copy(operation.call, call);
    return &operation;
}

void activate(mpi::Operation& operation) {
    operation.active = true;
    operation.cancelled = false;
    operation.order = operation.kind == mpi::Kind::Collective ? operation.order + 1 : ++posted;
    if (operation.kind != mpi::Kind::Send) {
        return;
    }
    if (mpi::Channel* channel = channelOf(operation.call)) {
        if (operation.bytes < channel->bytes) {
            channel->larger = {channel->call.site, channel->bytes, channel->sent};
        }
        channel->call.site = operation.call.site;
        channel->call.id = operation.call.id;
        channel->bytes = operation.bytes;
        operation.number = ++channel->sent;
    }
}

void removeOperation(mpi::Operation& operation) {
    if (operation.kind == mpi::Kind::Unused) {
        return;
    }
    const auto row = rowOf(operation);
    if (requestOfRow[row] != 0) {
        requests.erase(requestOfRow[row]);
        requestOfRow[row] = 0;
    }
    operation.kind = mpi::Kind::Unused;
    operation.active = false;
    freeOperations[freeOperations.used++] = static_cast<int>(row);
}

void bindRequest(Word request, mpi::Operation& operation) {
    // The handle may already be bound. Open MPI and MPICH give one shared handle to all sends that complete
    // at once. And MPI may reuse a handle that another thread's wait has freed, before that thread says so.
    if (mpi::Operation* earlier = operationOf(request)) {
        const mpi::Thread* waiter = earlier->thread >= 0 ? &records->threads[earlier->thread] : nullptr;
        requestOfRow[rowOf(*earlier)] = 0;
        if (waiter == nullptr || !waiter->inside || waiter->serial != earlier->serial) {
            if (earlier->kind == mpi::Kind::Receive && earlier->active) {
                noteGap(mpi::Gap::Untraceable);
            }
            removeOperation(*earlier);
        }
    }
    if (const Word former = requestOfRow[rowOf(operation)]; former != 0) {
        requests.erase(former);
    }
    requests.set(request, static_cast<int>(rowOf(operation)));
    requestOfRow[rowOf(operation)] = request;
}

mpi::Operation* operationOf(Word request) {
    const int row = requests.find(request);
    return row >= 0 ? &records->operations[row] : nullptr;
}

void countReceived(const mpi::Call& from) {
    if (mpi::Channel* channel = channelOf(from)) {
        ++channel->received;
    }
}

void forgetChannels(int comm) {
    auto& channels = records->channels;
    int kept = 0;
    for (int row = 0; row < channels.used; ++row) {
        if (channels[row].call.comm != comm) {
            channels[kept++] = channels[row];
        }
    }
    if (kept == channels.used) {
        return;
    }
    channels.used = kept;
    channelIndex.fill(0);
    for (int row = 0; row < kept; ++row) {
        indexEntry(channels[row].call) = static_cast<std::uint16_t>(row + 1);
    }
}

} // namespace rankdbg::preload
