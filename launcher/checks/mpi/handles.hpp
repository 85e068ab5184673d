// The handles that the program has made and freed. One that we have not seen made is taken for valid.
#pragma once

#include "checks/mpi/checkers.hpp"

#include <memory>

namespace rankdbg::check {

enum class Object : std::uint8_t { Comm, Type, Group, Op, Window, File };

struct Made {
    int references = 0; // MPI may give out one handle several times
    Site* site = nullptr;
    const Site* freedAt = nullptr;
    bool predefined = false;
    bool doubtful = false; // it may have been freed or given out unseen, so no finding is about it
    std::shared_ptr<void> facts;
};

// Tells the null handles and the predefined ones.
void beginHandles();
bool isNull(Object object, Word handle);

// The record of a handle that the program passes. Null, with a finding, if the handle is null or freed.
Made* useHandle(Call& call, Object object, Word handle);
// For a handle that the program must free. Facts that it had in an earlier life are gone.
Made& addHandle(const Call& call, Object object, Word handle);
// For one of unknown origin.
Made& adoptHandle(Object object, Word handle);
void dropHandle(const Call& call, Made& made);
void noteUnseenFree(Id id, Word argument);

void reportLeakedHandles();

} // namespace rankdbg::check
