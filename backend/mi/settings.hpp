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
    // Without Python a callback's breakpoint stops for every caller, and so would enter what the user skips.
    [[nodiscard]] bool allowsCallbacks() const;
    Task<Result<std::string>> handleSignals(std::vector<std::string> signals,
                                            std::vector<std::string> actions);

    // GDB needs SIGINT and SIGTRAP for itself, so the agent carries out the user's `handle` for these two.
    struct Wish {
        std::optional<bool> stop;
        bool pass = true;
    };
    static bool isGdbsOwn(const std::string& signal) { return signal == "SIGINT" || signal == "SIGTRAP"; }
    [[nodiscard]] Wish wishFor(const std::string& signal) const {
        return wishes_.contains(signal) ? wishes_.at(signal) : Wish();
    }

private:
    std::string noteWish(const std::string& signal, const std::vector<std::string>& actions);

    std::map<std::string, Wish> wishes_;
    bool userSkips_ = false;
    Connection& connection_;
    EventDecoder& events_;
};

} // namespace rankdbg::mi
