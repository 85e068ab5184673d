// Names for communicators, windows and files that are the same in every run: by the order of their first use
// among those that are alike.
#pragma once

#include "checks/calls/call.hpp"
#include "runs/records.hpp"

namespace rankdbg::check {

struct Context {
    Word handle = 0;
    std::uint64_t name = 0;
    int rank = 0;
    int size = 1;
    int peers = 1; // the size of the other side, if there is one
    bool inter = false;
    bool overall = false; // it has every rank
    bool dynamic = false; // a window whose displacements are addresses
};

enum class Over { Comm, Window, File };
Context& contextOf(Over what, Word handle);
void forgetContext(Over what, Word handle);

// The next place in the channel that these numbers name.
runs::Key nextIn(std::initializer_list<std::uint64_t> channel);
// A library that counts its tags down from MPI's bound has the same ones under any MPI.
int portableTag(int tag);
int ownTag(int portable);

} // namespace rankdbg::check
