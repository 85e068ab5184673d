// From MI's tuples to the types of types.hpp.
#pragma once

#include "mi/record.hpp"
#include "mi/types.hpp"

#include <set>

namespace rankdbg::mi {

// MI has no codes for errors, so this is the one place that reads their English.
Error errorFromGdb(std::string message);
// "i3" gives 3.
InferiorId decodeInferior(std::string_view text);
CodePoint decodeCodePoint(const Value& frame);
Breakpoint decodeBreakpoint(const Value& breakpoint);

// Turns GDB's notifications into calls of an Observer.
class EventDecoder {
public:
    explicit EventDecoder(Observer& observer) : observer_(observer) {}
    void decode(const Value& event);

    std::set<std::string> requestedSignals; // those that the user has told GDB to stop at

private:
    void decodeStop(const Value& event);

    Observer& observer_;
    // A killed process ends with no code, and the stop that follows names the signal but not the process.
    std::optional<InferiorId> killed_;
};

} // namespace rankdbg::mi
