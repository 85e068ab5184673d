// Runs and halts threads.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

#include <functional>

namespace rankdbg::mi {

class Connection;
class Processes;

enum class Move { Continue, Next, Step, Until, Finish, StepInstruction, NextInstruction };

// All that run control tells GDB. Halts come back through Observer. Tests put a fake in its place.
class Execution {
public:
    virtual ~Execution() = default;
    // Finish leaves the context's frame. `refused` is called if the thread does not move after all.
    // Until may name an address in the thread's function to run to.
    virtual void move(Context context, Move move, const std::function<void(const Error&)>& refused,
                      std::optional<Address> to) = 0;
    // Continues into the handler of a SIGINT or SIGTRAP, which GDB keeps from the program at any other move.
    virtual void deliver(ThreadId thread, const std::string& signal,
                         const std::function<void(const Error&)>& refused) = 0;
    // A thread that is halted already reports nothing.
    virtual void interrupt(ThreadId thread) = 0;
};

class GdbExecution final : public Execution {
public:
    GdbExecution(Connection& connection, Processes& processes)
        : connection_(connection), processes_(processes) {}

    void move(Context context, Move move, const std::function<void(const Error&)>& refused,
              std::optional<Address> to) override;
    void deliver(ThreadId thread, const std::string& signal,
                 const std::function<void(const Error&)>& refused) override;
    void interrupt(ThreadId thread) override;
    // The halted thread will go on with this signal in place of the one that it got. "0" is none.
    Task<Result<std::string>> queueSignal(ThreadId thread, const std::string& signal);
    // What a command of GDB's own prompt printed, warnings included.
    Task<Result<std::string>> runForUser(Context context, std::string line);

private:
    Connection& connection_;
    Processes& processes_;
};

} // namespace rankdbg::mi
