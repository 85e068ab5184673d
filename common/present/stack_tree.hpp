// Ranks' stacks merged from the outermost frame inwards: a branch is where they part.
#pragma once

#include "api/answers.hpp"

namespace rankdbg {

struct StackNode {
    Frame frame;
    RankSet ranks;
    std::vector<StackNode> children; // in the order of their lowest rank
};

// Takes the groups of a `where` result, and skips those without frames.
std::vector<StackNode> mergeStacks(const Answers& stacks);

// Keeps so many inner frames, or outer ones if `count` is negative. Stacks that are then alike merge.
Answers shortenStacks(Answers stacks, int count);

// "halo at a.f90:41", "poll in libc.so.6" or "MPI_Recv".
std::string describe(const Place& place);

} // namespace rankdbg
