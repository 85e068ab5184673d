// Shows a session's events to a person.
#pragma once

#include "api/events.hpp"
#include "cli/terminal/console.hpp"

#include <chrono>

#include <set>

namespace rankdbg::cli {

class TextView {
public:
    explicit TextView(Console& console) : console_(console) {}
    void show(const Event& event);
    // The job's output is shown by other means. With `quietly`, standard output also gets nothing of ours
    // until something goes wrong.
    void standAside(bool quietly) {
        ownsOutput_ = false;
        quiet_ = quietly;
    }

private:
    void show(const event::Job& job);
    void show(const event::Progress& progress);
    void show(const event::Stopped& stopped);
    void show(const event::Finding& finding);
    void show(const event::Exited& exited);
    void show(const event::Lost& lost);
    void show(const event::Output& output);
    void show(const event::Watch& watch);
    void show(const event::Trace& trace);
    void show(const event::Notice& notice);
    void show(const event::Diagnosis& diagnosis) {
        console_.write(diagnosis.text, diagnosis.unasked ? Stream::Stderr : Stream::Stdout);
    }
    void show(const event::Queues& queues) { console_.write(queues.text); }
    void show(const event::CommandResult& result);
    // The others keep a client's view current, and say nothing new to a reader.
    template <class Other>
    void show(const Other& /*event*/) {}

    Console& console_;
    bool ownsOutput_ = true;
    bool quiet_ = false;
    std::set<int> shownFindings_;
    std::string lastJobLine_;
    std::chrono::steady_clock::time_point lastProgress_;
};

} // namespace rankdbg::cli
