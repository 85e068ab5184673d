// Where MPI is free to choose, as among the senders to a wildcard, a run follows the saved one. A test or a
// probe fails as often as it did there, and then waits for what it found there.
#pragma once

#include "checks/run/story.hpp"

namespace rankdbg::check {

// The positions of the arguments of a wait or a test. -1 is one that it lacks.
struct CompletionShape {
    int count = 1; // not a position, but how many requests there are
    int requests = 0;
    int flag = -1;
    int found = -1; // how many
    int indices = -1;
    int statuses = -1;
    bool hasStatusArray = false;
    bool polls = false;

    static CompletionShape of(const Call& call);
    // After the call, in the order of its statuses.
    [[nodiscard]] std::vector<int> completed(const Call& call) const;
};

int completeInOrder(Call& call, const CompletionShape& shape);
// For a call whose second argument is a flag, and which changes nothing when that is false.
int followPeek(Call& call);
int followProbe(Call& call);
void endChoices();

// Before any call that may wait for another rank.
void leaveOrderIfParted();
// Gives the wildcards of an MPI_Recv or MPI_Irecv the saved source and tag. MPI_Recv first makes sure that
// such a message comes.
void directReceive(Call& call, const runs::Key& post);
void noteSource(const runs::Key& post, const void* status);

} // namespace rankdbg::check
