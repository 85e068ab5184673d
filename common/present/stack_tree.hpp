// Ranks' stacks merged from the outermost frame inwards: a branch is where they part.
#pragma once

#include "api/answers.hpp"

namespace rankdbg {

struct StackNode {
    Frame frame;
    RankSet ranks;
    std::vector<StackNode> children; // in the order of their lowest rank
};

// Takes the groups of a `where` result, and skips the errors.
std::vector<StackNode> mergeStacks(const Answers<Backtrace>& stacks);

// Keeps so many inner frames, or outer ones if `count` is negative. Stacks that are then alike merge.
Answers<Backtrace> shortenStacks(Answers<Backtrace> stacks, int count);

} // namespace rankdbg
