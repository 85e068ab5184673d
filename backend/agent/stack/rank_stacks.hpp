// The stacks of one rank's halted threads, each read once a stop, and the thread and frame that are selected.
#pragma once

#include "agent/control/threads.hpp"
#include "agent/python/python_stacks.hpp"
#include "agent/stack/stack.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::symbols {
class Program;
}

namespace rankdbg::agent {

// One frame of one thread.
struct Selection {
    std::shared_ptr<const Stack> stack;
    int level = 0;
    mi::Context context;

    // Without a level, the user's innermost frame.
    static Selection of(std::shared_ptr<const Stack> stack, mi::ThreadId thread, std::optional<int> level);
    [[nodiscard]] const Place& place() const { return stack->placeAt(level); }
    [[nodiscard]] bool isPython() const { return stack->isPythonAt(level); }
};

class RankStacks {
public:
    RankStacks(mi::Gdb& gdb, Libraries& libraries, symbols::Program& program, const Threads& threads,
               PythonStacks& python)
        : gdb_(gdb), libraries_(libraries), program_(program), threads_(threads), python_(python) {}

    Task<Result<std::shared_ptr<const Stack>>> of(mi::ThreadId thread);
    // The same for a thread that is about to run on, and so it is not kept.
    Task<Result<std::shared_ptr<const Stack>>> read(mi::ThreadId thread);
    // Only steps need it. After a stack overflow, counting the frames takes GDB many seconds.
    Task<Result<int>> depthOf(Selection frame);
    // Whether no thread has moved since this stack was read.
    [[nodiscard]] bool isCurrent(const Stack* stack) const;

    Task<Result<Selection>> selected();
    // The selected thread, or the oldest if that one has ended.
    [[nodiscard]] mi::ThreadId thread() const { return threads_.has(thread_) ? thread_ : threads_.first(); }
    void selectThread(mi::ThreadId thread);
    void selectLevel(int level) { level_ = level; }

    // The selected thread waits in our library. Until it moves, it is shown where MPI_Init returns to.
    void markHeld() { held_ = thread(); }
    [[nodiscard]] bool isHeld() const { return held_ == thread(); }
    // The stacks and the selected frame are stale.
    void forget();
    void threadsMove();

private:
    mi::Gdb& gdb_;
    Libraries& libraries_;
    symbols::Program& program_;
    const Threads& threads_;
    PythonStacks& python_;
    std::map<mi::ThreadId, std::shared_ptr<const Stack>> stacks_;
    int generation_ = 0; // a stack that arrives after forget() is not kept
    mi::ThreadId thread_;
    std::optional<int> level_;
    std::optional<mi::ThreadId> held_;
};

} // namespace rankdbg::agent
