// Runs a session for a front end: its event loop, its output, the signals that end it, its exit status.
#pragma once

#include "cli/arguments.hpp"
#include "cli/text_view.hpp"
#include "session/session.hpp"

#include <csignal>

namespace rankdbg::cli {

class Driver {
public:
    explicit Driver(const Arguments& arguments);

    // Runs the loop until the condition holds. False if the session must end instead.
    bool await(const std::function<bool()>& condition);
    // Parses a command, carries it out and shows its result. Nothing if the session must end.
    std::optional<event::CommandResult> run(std::string_view command);
    void show(const Event& event);
    void showResult(const event::CommandResult& result, const std::optional<std::string>& id);

    // From now on Ctrl-C calls this, and no longer ends the session.
    void onCtrlC(io::Callback handler) { loop_.onSignal(SIGINT, std::move(handler)); }
    void commandFailed() { commandFailed_ = true; }
    // Ends the job, and gives the exit status.
    int finish();

    io::Loop& loop() { return loop_; }
    Console& console() { return console_; }
    session::Session& session() { return session_; }

private:
    io::Loop loop_;
    Console console_;
    std::optional<TextView> text_; // absent for JSON
    session::Session session_;
    std::optional<Task<event::CommandResult>> unfinished_;
    std::optional<int> signal_;
    bool commandFailed_ = false;
};

// Runs the script, and then the prompt unless this is a batch run.
int runCommands(const Arguments& arguments, const std::vector<std::string>& script);

} // namespace rankdbg::cli
