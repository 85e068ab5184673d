// A real `rankdbg serve`, driven as a debugging session. Answers come as short texts, to compare whole:
//
//     job.must("break " + mark("ring.c", "lap"));
//     EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + mark("ring.c", "lap"));
//     EXPECT_EQ(job.print("me / 2"), "0-1: 0; 2-3: 1");
//
// What does not come within a minute throws, with the session's transcript and GDB's.
#pragma once

#include "api/events.hpp"
#include "io/fd.hpp"
#include "support/replies.hpp"
#include "support/sandbox.hpp"

namespace rankdbg::test {

class Debugger {
public:
    // Starts `rankdbg serve ARGUMENTS`, and waits for nothing.
    Debugger(const Sandbox& sandbox, const Words& arguments);
    // Starts any command that speaks the protocol.
    Debugger(const Sandbox& sandbox, io::Launch launch);
    ~Debugger();
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;

    event::CommandResult run(const std::string& command);
    // Throws if it fails.
    event::CommandResult must(const std::string& command);
    template <class Reply>
    Reply ask(const std::string& command) {
        return replyOf<Reply>(must(command));
    }
    // `fields` are those of a JSON request, without its braces and its id.
    event::CommandResult request(const std::string& fields);
    std::string print(const std::string& expression) { return summary(run("print " + expression)); }
    std::string status() { return summary(must("status")); }
    // "0-1: MPI_Barrier < main; 2: idle < main", without the system's frames.
    std::string where();
    // Waits until the job is attached, and gives its first stops.
    std::string start();
    // Runs a command, and gives the stops and exits that came with it.
    std::string go(const std::string& command);
    // Those since the last call, in order: "0-2 breakpoint ring.c:12; 3 exited 0".
    std::string changes();

    void send(const std::string& line);
    // The first event of this type that fits, whether it has come already or not.
    template <class T>
    T await(const std::function<bool(const T&)>& fits = {}) {
        for (std::size_t seen = 0;; ++seen) {
            while (seen == events_.size()) {
                readOrThrow();
            }
            if (const auto* event = std::get_if<T>(&events_[seen]);
                event != nullptr && (!fits || fits(*event))) {
                return *event;
            }
        }
    }
    template <class T>
    [[nodiscard]] std::vector<T> all() const {
        std::vector<T> found;
        for (const auto& event : events_) {
            if (const auto* one = std::get_if<T>(&event)) {
                found.push_back(*one);
            }
        }
        return found;
    }
    event::Notice awaitNotice(const std::string& text);
    // What a rank wrote so far; "" is the launcher.
    [[nodiscard]] std::string output(const std::string& ranks, Stream stream = Stream::Stdout) const;
    // The latest values that a watch showed.
    [[nodiscard]] std::string watch(const std::string& expression) const;
    [[nodiscard]] const std::vector<Event>& events() const { return events_; }
    [[nodiscard]] const std::string& transcript() const { return transcript_; }

    [[nodiscard]] int pid() const { return pid_; }
    void closeInput() { input_.reset(); }
    // Reads to the end, and gives how the process ended.
    Exit wait();
    // Closes its input and gives its exit status.
    int quit();

private:
    bool read();
    void readOrThrow();
    [[noreturn]] void giveUp(const std::string& why) const;

    const Sandbox& sandbox_;
    int pid_ = 0;
    io::Fd input_;
    io::Fd output_;
    std::string transcript_;
    std::size_t parsed_ = 0;
    std::vector<Event> events_;
    std::size_t reported_ = 0;
    std::optional<Exit> exit_;
    int nextId_ = 1;
};

} // namespace rankdbg::test
