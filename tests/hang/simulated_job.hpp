// Writes the samples that the agents of a job would give. A call's site is its line in "a.c".
#pragma once

#include "diagnosis/diagnose.hpp"

#include <cstring>

namespace rankdbg::test {

class SimulatedJob {
public:
    explicit SimulatedJob(int size) : samples_(static_cast<std::size_t>(size)) {
        for (int rank = 0; rank < size; ++rank) {
            mpi::Sample& sample = (*this)[rank];
            sample.rank = Rank{rank};
            sample.threads.resize(1);
            sample.comms.push_back({.header = {.id = 1}, .local = {{0, 1, size}}});
            std::strcpy(sample.comms[0].header.name.data(), "MPI_COMM_WORLD");
        }
    }

    mpi::Sample& operator[](int rank) { return samples_[static_cast<std::size_t>(rank)]; }

    // Begins an operation. One of a blocking call also blocks the rank.
    void begin(int rank, mpi::CallId id, int peer, int tag = 0, int line = 1, std::int64_t bytes = 4) {
        const auto& spec = mpi::specOf(id);
        mpi::Sample& sample = (*this)[rank];
        mpi::Operation operation{
            .call = callAt(rank, id, line), .bytes = bytes, .order = ++order_, .active = true};
        operation.call.peer = peer;
        operation.call.tag = tag;
        if (spec.role == mpi::Role::Send) {
            auto& sent = channel(rank, peer, tag);
            sent.call = operation.call;
            sent.bytes = bytes;
            operation.kind = mpi::Kind::Send;
            operation.number = ++sent.sent;
        } else if (spec.role == mpi::Role::Collective) {
            auto& comm = sample.comms[0];
            comm.header.digest = mpi::mix(comm.header.digest, mpi::signatureOf(id, peer));
            operation.kind = mpi::Kind::Collective;
            operation.number = ++comm.header.collectives;
            comm.latest.push_back(
                {operation.call.site, operation.number, comm.header.digest, bytes, peer, id});
        } else {
            operation.kind = spec.role == mpi::Role::Probe ? mpi::Kind::Probe : mpi::Kind::Receive;
        }
        sample.operations.push_back(operation);
        if (spec.made < 0) {
            block(rank, operation.call, sample.operations.size() - 1);
        }
    }

    // Blocks in a call of the wait family, on all the rank's operations.
    void wait(int rank, mpi::CallId id, int line = 1) { block(rank, callAt(rank, id, line), 0); }

    // The blocking call returns, and its operations are over.
    void leave(int rank) {
        std::erase_if((*this)[rank].operations, [](const auto& operation) { return operation.thread == 0; });
        (*this)[rank].threads[0].inside = false;
        (*this)[rank].tried = false;
    }

    void finalize(int rank) {
        block(rank, callAt(rank, mpi::CallId::Finalize, 99), (*this)[rank].operations.size());
        (*this)[rank].stage = mpi::Stage::Finalizing;
    }

    mpi::Channel& channel(int rank, int peer, int tag) {
        auto& channels = (*this)[rank].channels;
        const auto found = std::ranges::find_if(
            channels, [&](const auto& one) { return one.call.peer == peer && one.call.tag == tag; });
        return found != channels.end()
                   ? *found
                   : channels.emplace_back(mpi::Channel{{.peer = peer, .tag = tag, .comm = 0}});
    }

    // Two samples between which nothing moved.
    [[nodiscard]] diagnosis::Evidence evidence() const {
        diagnosis::Evidence evidence{static_cast<int>(samples_.size()), {}, samples_};
        for (const mpi::SampleHead& head : samples_) {
            evidence.earlier.push_back({head});
        }
        return evidence;
    }
    [[nodiscard]] event::Diagnosis why() const { return diagnosis::diagnose(evidence()); }

private:
    mpi::Call callAt(int rank, mpi::CallId id, int line) {
        const auto site = static_cast<mpi::Site>(line);
        (*this)[rank].places.push_back({site, {.file = "a.c", .line = line}});
        return {.site = site, .comm = 0, .id = id};
    }

    void block(int rank, const mpi::Call& call, std::size_t firstOperation) {
        mpi::Sample& sample = (*this)[rank];
        sample.threads[0] = {.call = call, .serial = ++order_, .inside = true, .blocking = true};
        sample.recent.push_back(call);
        sample.tried = true;
        for (auto index = firstOperation; index < sample.operations.size(); ++index) {
            sample.operations[index].thread = 0;
            sample.operations[index].serial = order_;
        }
    }

    std::vector<mpi::Sample> samples_;
    std::uint64_t order_ = 0;
};

} // namespace rankdbg::test
