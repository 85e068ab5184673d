// What `step` passes over, and which signals stop a process. Each holds for every process of the GDB.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;
class EventDecoder;

class Settings {
public:
    Settings(Connection& connection, EventDecoder& events) : connection_(connection), events_(events) {}

    Task<Result<std::string>> skip(std::vector<std::string> words);
    Task<Result<std::string>> listSkips();
    // Whether a `skip` entry makes `step` pass over the C++ standard library, as one does at first.
    Task<bool> skipsStandardLibrary();
    Task<Result<std::string>> handleSignals(std::vector<std::string> signals,
                                            std::vector<std::string> actions);

private:
    Connection& connection_;
    EventDecoder& events_;
};

} // namespace rankdbg::mi
