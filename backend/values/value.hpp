// A scalar or an array: a type, and either a place in memory with bounds and strides, or a way to compute it.
// Making one reads nothing, so an array of any size costs the same until its elements are asked for.
#pragma once

#include "values/element.hpp"

namespace rankdbg::values {

struct Dimension {
    std::int64_t lower = 1;
    std::int64_t extent = 0;
    std::int64_t stride = 0; // in bytes
    bool open = false;       // it has no known end, like the last of an assumed-size array
    bool lowerKnown = true;
};

enum class Absence { None, NotAllocated, NotAssociated, NotPresent, OptimisedOut };

// One subscript of the array that a section was taken from.
struct Subscript {
    std::int64_t first = 0;
    std::int64_t step = 1;
    bool fixed = false; // so that it is no dimension of the section
};

struct Value {
    // Writes `count` elements side by side, counting in the order of Fortran's arrays.
    using Producer = std::function<void(std::int64_t first, std::int64_t count, char* to)>;

    Element element;
    std::vector<Dimension> dimensions; // the fastest first
    std::shared_ptr<symbols::Memory> memory;
    Address address = 0;
    std::function<Address(std::int64_t number)> scattered; // in place of address and strides
    Producer producer;                                     // in place of memory

    Absence absence = Absence::None;
    bool variable = false; // the program's own, so that it can be assigned
    bool indirect = false; // a pointer's target, or allocatable
    bool polymorphic = false;
    std::shared_ptr<const Value> pointee; // of `&x` or a cast: the target, but for its place
    std::vector<Subscript> subscripts;    // empty for a whole array
    std::string whyOpen;                  // if a dimension is open for want of facts

    static Value ofBytes(Element element, std::string bytes, const std::vector<std::int64_t>& shape = {});
    static Value computed(Element element, const std::vector<std::int64_t>& shape, Producer producer);
    // Of that kind, or of the next that is wide enough.
    static Value integer(Int number, int kind = 4);
    static Value integers(const std::vector<Int>& numbers, int kind);
    static Value real(Quad number, int kind);
    static Value logical(bool holds);
    static Value text(std::string characters);
    static Value pointer(Address address);

    [[nodiscard]] bool isArray() const { return !dimensions.empty(); }
    [[nodiscard]] bool is(Category category) const { return element.is(category); }
    [[nodiscard]] std::size_t elementSize() const { return static_cast<std::size_t>(element.size); }
    // These fail, with the reason, for what is absent. All but the first fail for an array of unknown size
    // too.
    void requirePresent() const;
    [[nodiscard]] std::vector<std::int64_t> shape() const;
    [[nodiscard]] std::int64_t count() const;
    // Like count, and makes sure that the bounds are not garbage.
    [[nodiscard]] std::int64_t checkedCount() const;

    void read(std::int64_t first, std::int64_t count, char* to) const;
    // Piece by piece, each small enough to stay in the processor's cache.
    void forEachPiece(
        const std::function<void(std::int64_t first, std::int64_t count, const char* bytes)>& use) const;
    [[nodiscard]] std::string bytes() const;
    [[nodiscard]] Address addressOf(std::int64_t number) const;
    [[nodiscard]] Value at(std::int64_t number) const;
    // The program's own subscripts for an element.
    [[nodiscard]] std::vector<std::int64_t> subscriptsOf(std::int64_t number) const;
    [[nodiscard]] bool isContiguous() const;
    // A copy that the program's running does not change, as far as it is not behind pointers.
    [[nodiscard]] Value copy() const;

    // For a scalar. `what` names it in the error.
    [[nodiscard]] Int asInteger(std::string_view what) const;
    [[nodiscard]] std::int64_t asIndex(std::string_view what) const;
};

// The most that is ever held of one array in the debugger's own memory.
constexpr std::int64_t mostBytesHeld = std::int64_t{256} << 20;
void requireHoldable(Int count, std::int64_t elementSize);

// "not allocated" and so on.
std::string describe(Absence absence);
std::string describeShape(const std::vector<std::int64_t>& shape);
// Fails unless one is a scalar or both have one shape.
void requireConformable(const Value& left, const Value& right);
// Bounds from 1, and strides without gaps.
std::vector<Dimension> denseDimensions(const std::vector<std::int64_t>& shape, std::int64_t elementSize);

} // namespace rankdbg::values
