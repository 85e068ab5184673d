// The bytes that a call's buffers hold, without the holes of their datatypes.
#pragma once

#include "checks/calls/call.hpp"
#include "runs/elements.hpp"

#include <memory>

namespace rankdbg::check {

struct Shape {
    Word handle = 0; // of a derived datatype, a copy that outlives the program's
    std::int64_t size = 0;
    std::int64_t extent = 0;
    std::int64_t trueFrom = 0;
    bool derived = false;
    bool dense = false; // its bytes can be taken as they lie
    std::vector<runs::Stretch> layout;

    Shape() = default;
    ~Shape();
    Shape(const Shape&) = delete;
    Shape& operator=(const Shape&) = delete;
};
std::shared_ptr<const Shape> shapeOf(Word datatype);
void forgetShape(Word datatype);

struct Piece {
    Word address = 0;
    std::int64_t count = 0;
    std::shared_ptr<const Shape> shape;
};
using Pieces = std::vector<Piece>;
// The buffer at this argument, which the count and the datatype follow.
Pieces piecesAt(const Call& call, int at);

// Valid until the next call. Nothing if the memory cannot be read, as a GPU's cannot.
std::optional<runs::Data> dataOf(const Pieces& pieces, const Site& site);

} // namespace rankdbg::check
