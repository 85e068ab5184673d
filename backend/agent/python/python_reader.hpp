// Reads CPython's frames from a process's memory. It needs no debug information, and runs nothing in the
// process. A failure is a Problem.
#pragma once

#include "api/stops.hpp"
#include "symbols/machine.hpp"

namespace rankdbg::agent {

// The frames, innermost first, that one call of the interpreter's loop carries out.
using PythonRun = std::vector<Place>;

struct PythonLayout;

class PythonReader {
public:
    // `version` is the value of Py_Version. Fails for a release whose layout is unknown.
    PythonReader(symbols::Memory& memory, std::uint64_t version);

    // Innermost first. `runtime` is the address of _PyRuntime, and `thread` the kernel's id.
    std::vector<PythonRun> stack(symbols::Address runtime, int thread);
    PythonRun traceback(symbols::Address exception);
    // Such as "KeyError: depth".
    std::string describe(symbols::Address exception);

private:
    symbols::Address at(symbols::Address object, std::size_t offset);
    std::string typeName(symbols::Address object);
    std::string text(symbols::Address string);
    Place placeIn(symbols::Address code, std::int64_t offset);

    symbols::Memory& memory_;
    const PythonLayout& layout_;
};

} // namespace rankdbg::agent
