// Runs statements, and the commands that are attached to a breakpoint when ranks hit it.
#pragma once

#include "cli/script/breakpoint_actions.hpp"
#include "cli/target.hpp"

namespace rankdbg::cli::script {

class Interpreter {
public:
    struct Listener {
        session::Emit onResult;
        std::function<bool()> ending; // the session must end, so nothing more is run
    };

    Interpreter(io::Loop& loop, Target& target, Listener listener)
        : loop_(loop), target_(target), listener_(std::move(listener)) {}

    // Shows each result. If it is `scripted`, a failure counts for the exit status and the report.
    Task<> run(Script script, bool scripted);
    // Gives the statement's own result, and shows those of the statements inside it.
    Task<event::CommandResult> answer(Statement statement);
    // Shows nothing.
    Task<event::CommandResult> runCommand(Result<Request> request, std::string text);

    void observe(const Event& event);
    // Ends the loops and sleeps that are under way.
    void breakOff();
    [[nodiscard]] bool anyFailed() const { return failed_; }
    [[nodiscard]] bool idle() const { return active_ == 0; }

private:
    using CommandResult = event::CommandResult;

    // How often each thing that ends a loop has happened.
    struct Mishaps {
        int troubles = 0; // a crash, a time-out, a deadlock or Ctrl-C
        int ends = 0;     // of the program
    };
    struct Scope {
        bool scripted = false;
        std::optional<RankSet> hit;  // inside `commands`: the ranks that hit the breakpoint
        bool continued = false;      // and whether they have come to a `continue`
        std::optional<Mishaps> loop; // as they were when the innermost loop began
        bool restarts = false;       // a loop around us has a `restart`, so the program may end
    };

    Task<> runBlock(const Script& block, Scope& scope);
    Task<CommandResult> perform(const Statement& statement, Scope& scope);
    Task<CommandResult> runLoop(const Statement& loop, Scope& scope);
    Task<CommandResult> runBranch(const Statement& branch, Scope& scope);
    Task<Result<bool>> holds(const Statement& statement, const Scope& scope);
    Task<> sleep(io::Duration time);

    Task<> serveHits(bool background, bool mayContinue = true);
    Task<> serveWhileIdle();
    void conclude(const Statement& statement, CommandResult result, const Scope& scope);
    [[nodiscard]] bool mustLeave(const Scope& scope) const;
    [[nodiscard]] RankSet ranksIn(RankState state) const;
    void wake();

    io::Loop& loop_;
    Target& target_;
    Listener listener_;
    Mishaps mishaps_;
    BreakpointActions actions_;
    std::vector<Promise<>> sleepers_;
    int active_ = 0;
    bool serving_ = false;
    bool failed_ = false;
};

} // namespace rankdbg::cli::script
