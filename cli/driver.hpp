// Runs a session for a front end: its event loop, its output, the signals that end it, its exit status.
#pragma once

#include "cli/script/interpreter.hpp"
#include "cli/terminal/text_view.hpp"

#include <csignal>

namespace rankdbg::cli {

class Driver {
public:
    explicit Driver(const Arguments& arguments);

    // Runs the loop until the condition holds. False if the session must end instead.
    bool await(const std::function<bool()>& condition);
    // The same, until the session is not in its terminal's background.
    bool awaitForeground();
    // Runs statements to their end, and shows their results. A script that cannot be read is one result.
    void run(Result<script::Script> script, bool scripted, const std::string& text = {});
    void show(const Event& event);
    // Shows a result, and keeps it for the reports.
    void tell(const Event& result);
    void showResult(const event::CommandResult& result, const std::optional<std::string>& id);

    // From now on Ctrl-C calls this, and no longer ends the session.
    void onCtrlC(io::Callback handler) { loop_.onSignal(SIGINT, std::move(handler)); }
    void breakOff();
    // Ends the job, and gives the exit status.
    int finish();

    io::Loop& loop() { return loop_; }
    Console& console() { return console_; }
    Target& target() { return *target_; }
    script::Interpreter& interpreter() { return interpreter_; }

private:
    [[nodiscard]] bool mustEnd() const {
        return finishing_ || signal_ || console_.broken() || target_->over();
    }
    void showSnapshot(const session::Snapshot& snapshot);

    io::Loop loop_;
    Console console_;
    std::optional<TextView> text_; // absent for JSON
    std::unique_ptr<Target> target_;
    script::Interpreter interpreter_;
    std::optional<int> signal_;
    bool finishing_ = false;
    bool misread_ = false; // a scripted line
};

// Whether standard input is a terminal that belongs to another process group for now.
bool inBackground();
// Runs the script, and then the prompt unless this is a batch run.
int runCommands(const Arguments& arguments, const script::Script& script);

} // namespace rankdbg::cli
