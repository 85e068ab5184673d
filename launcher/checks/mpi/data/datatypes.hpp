// What the checks know of each datatype.
#pragma once

#include "checks/mpi/checkers.hpp"
#include "checks/mpi/data/signatures.hpp"

namespace rankdbg::check {

// Bytes from..to, without `to`.
struct Run {
    std::int64_t from;
    std::int64_t to;
};

class Type {
public:
    // Asks MPI for its size and bounds. `size` is -1 if MPI refuses.
    explicit Type(Word handle);
    ~Type();
    Type(const Type&) = delete;
    Type& operator=(const Type&) = delete;

    [[nodiscard]] Amount times(std::int64_t count) const;
    [[nodiscard]] bool isDense() const { return size == extent && size == trueExtent; }
    // The bytes that one element touches, in order. Null if it is too large to be worked out.
    const std::vector<Run>* runs();
    // The program frees the handle while a pending operation still needs it.
    void outliveHandle();

    Word handle;
    std::uint64_t serial; // never used again, as a handle is
    std::int64_t size = -1;
    std::int64_t extent = 0;
    std::int64_t trueFrom = 0;
    std::int64_t trueExtent = 0;
    Pattern::Ptr pattern;
    TypeName name = 0;
    bool committed = true;
    bool derived = false; // by a constructor other than MPI_Type_dup
    bool roams = false;   // its displacements are in bytes, and may reach from one variable into others

private:
    std::optional<std::vector<Run>> runs_;
    bool ownsHandle_ = false;
};
using TypePtr = std::shared_ptr<Type>;

// Null, with a finding, if it is invalid.
TypePtr useType(Call& call, Word handle, bool forTransfer);

// Checks that the operation, which is the call's argument, is defined for the datatype.
Op useOperation(Call& call, int at, const Type* type, bool oneSided);

} // namespace rankdbg::check
