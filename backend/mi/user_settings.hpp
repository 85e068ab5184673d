// Keeps the settings that the user makes through `gdb TEXT` away from rankdbg's own commands, whose answers
// are parsed. The settings hold only while a command of the user's runs.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

class UserSettings {
public:
    explicit UserSettings(Connection& connection) : connection_(connection) {}

    // Before a command is run on the ranks of this GDB.
    Task<> begin();
    // `send` sends the user's command for one rank. No other command comes between it and the settings.
    Task<Result<std::string>> around(std::string line, std::function<Task<Result<std::string>>()> send);
    // After the last rank, so that each has started from the same settings.
    void commit() { users_ = changed_; }

private:
    using Values = std::map<std::string, std::string>;

    Task<Values> read();
    void write(const std::string& name, const std::string& value);

    Connection& connection_;
    Values ours_;
    Values users_; // where they differ from ours
    Values changed_;
};

} // namespace rankdbg::mi
