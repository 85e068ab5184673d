// How the largest relative difference has grown in the course of a run.
#pragma once

#include "checks/calls/call.hpp"

#include <span>

namespace rankdbg::check {

class Growth {
public:
    // For each message in turn.
    void add(double difference);
    // Collective over all ranks. A sentence after a blank, or nothing if no reals differed.
    [[nodiscard]] std::string ofAllRanks() const;

private:
    // Each has the bits of the largest among `width_` messages. Those of positive doubles keep their order,
    // and raise no exception in a program that traps them.
    std::array<std::int64_t, 256> largest_{};
    std::size_t width_ = 1;
    std::size_t count_ = 0;
};

// In place, on every rank.
void combineOverRanks(std::span<std::int64_t> numbers, Op op, Word comm);

} // namespace rankdbg::check
