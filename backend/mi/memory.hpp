// A process's memory: as bytes, or as GDB's `x` and `disassemble` list it.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

class Memory {
public:
    explicit Memory(Connection& connection) : connection_(connection) {}

    Task<Result<std::string>> read(ThreadId thread, Address address, std::size_t size);
    Task<Result<>> write(ThreadId thread, Address address, std::string_view bytes);
    // What the commands of these names print at GDB's own prompt.
    Task<Result<MemoryListing>> examine(Context context, std::string format, Address address);
    Task<Result<std::string>> disassemble(Context context, std::string modifiers, std::vector<Address> range);

private:
    Connection& connection_;
};

} // namespace rankdbg::mi
