// Sees the program write to the start of a buffer that an operation is still to fill. MPI writes each byte
// once, and none after the operation is complete, so any other change between two calls is the program's.
#pragma once

#include "checks/mpi/data/regions.hpp"

namespace rankdbg::check {

class Incoming {
public:
    // Before the call that starts the operation.
    static void prepare(const Call& call, const Region& region);
    // After it. Null for a buffer that is not followed. `request` is 0 if the operation has none.
    static std::unique_ptr<Incoming> follow(const Call& call, const Region& region, Word request);
    // At the start and at the end of each checked call.
    static void lookAtAll(bool afterMpi);

    Incoming(const Incoming&) = delete;
    Incoming& operator=(const Incoming&) = delete;
    ~Incoming();

    // In the call that has completed the operation.
    bool wasWritten();

private:
    using Bytes = std::array<char, 64>;

    Incoming(const Region& region, Word request, const Bytes& before);
    void look(bool afterMpi);

    Word address_;
    std::size_t size_;
    Word request_;
    Bytes bytes_;
    std::uint64_t changedInMpi_ = 0; // a bit for each byte
    std::uint64_t changedOutside_ = 0;
    int looksLeft_ = 64;
    bool complete_ = false;
    bool written_ = false;
};

} // namespace rankdbg::check
