// A script as a tree of statements. The session carries out its commands; the other words are ours.
#pragma once

#include "cli/options/arguments.hpp"
#include "io/loop.hpp"

namespace rankdbg::cli::script {

enum class Kind { Command, Echo, Snapshot, Sleep, Timeout, Source, Repeat, While, If, Commands, Else, End };

struct Statement {
    Kind kind = Kind::Command;
    std::string text;
    std::optional<std::string> origin; // "run.rankdbg:12", if it is from a file
    std::string argument;              // a condition, a file or a text
    std::optional<io::Duration> time;
    int count = 0;
    bool any = false; // the condition need hold on one rank only
    std::vector<BreakpointId> breakpoints;
    std::vector<Statement> body;
    std::optional<std::vector<Statement>> otherwise;

    [[nodiscard]] std::string located(const std::string& message) const {
        return origin ? *origin + ": " + message : message;
    }
};
using Script = std::vector<Statement>;

// Calls `visit` for each statement, nested ones too, in the order of the text.
void forEach(const Script& script, const std::function<void(const Statement&)>& visit);

// statement.cpp
// A line's command, without its comment and the blanks around it.
std::string commandOf(std::string_view line);
Kind kindOf(std::string_view command);
// One line, without its body. The words of a Command are left for the session to judge.
Result<Statement> parseStatement(const std::string& command);

// Puts lines together into statements, and reads the files that they `source`.
class Reader {
public:
    void feed(std::string_view line, const std::optional<std::string>& origin = {});
    void feedText(std::string text, const std::optional<std::string>& file = {});
    void feedFile(const std::string& path, const Statement& asking = {});
    // Whether a block still lacks its `end`.
    [[nodiscard]] bool open() const { return !blocks_.empty(); }
    // What has been read, with every mistake in `errors`. Afterwards it is as new.
    Script take(std::vector<std::string>& errors);
    Result<Script> take();

private:
    Script& current();
    void source(Statement statement);

    Script script_;
    std::vector<Statement> blocks_;  // the open ones, outermost first
    std::vector<std::string> files_; // being read, outermost first
    std::vector<std::string> errors_;
};

// check.cpp: reads -ex and -x and finds the mistakes that need no job, so that none costs time in the queue.
Result<Script> load(const Arguments& arguments);

} // namespace rankdbg::cli::script
