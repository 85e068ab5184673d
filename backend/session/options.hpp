// How a session starts its job and behaves. docs/usage.md explains each as a command-line option.
#pragma once

#include "api/events.hpp"
#include "scheduler/job_plan.hpp"

#include <chrono>
#include <functional>

namespace rankdbg::session {

using Emit = std::function<void(const Event&)>;

struct Options {
    std::vector<std::string> command; // a launch line, or a program and its arguments
    std::optional<std::string> launcher;
    std::optional<std::string> attachJob; // instead of a command: a running job's id,
    std::optional<int> attachPid;         // or its launcher's pid
    std::vector<std::string> cores;       // these files stand for the ranks, and the command is their program

    std::optional<std::string> scheduler;
    std::optional<int> nodes;
    std::optional<int> tasks;
    std::optional<std::string> time;
    std::optional<std::string> partition;
    std::optional<std::string> account;
    launcher::Resources resources;
    std::vector<std::string> modules;
    std::vector<std::string> submitArguments;
    std::optional<std::string> script;

    std::optional<RankSet> ranks;       // debug only these
    std::optional<std::string> program; // of several MPI programs, debug the one with this file name
    int nth = 1;                        // and of those, this one
    StartAt startAt = StartAt::Init;
    std::string gdb = "gdb";
    int ranksPerGdb = 16;
    bool patches = true; // conditions are tested inside the ranks

    std::vector<std::string> sourceFolders;
    std::vector<std::pair<std::string, std::string>> sourceMap; // from the build's folders to today's

    StopMode stop = StopMode::All;
    std::chrono::milliseconds grace{200};
    int lostGraceSeconds = 60;
    std::optional<bool> listenEverywhere; // absent: if the job may have other hosts
    std::optional<std::string> logDirectory;

    std::optional<std::size_t> mostValues; // more different values than this are summarised

    bool recordCalls = true;
    std::chrono::milliseconds hangAfter{10000};

    bool checkMpi = false;
    bool checkMemory = false;
    std::optional<std::string> guardPage;
    std::vector<Suppression> suppressions;
    std::optional<std::string> saveRun;
    std::optional<std::string> against;
    std::optional<double> tolerance;
    std::optional<int> saveMegabytes;

    bool browse = false; // no job is started: only the program's files are read
    bool hosted = false; // it runs inside a job that --inside submitted
    bool batch = false;  // nobody is there: steps wait for their end, and a start that stalls is given up
    std::optional<std::chrono::milliseconds> timeout;
    std::chrono::milliseconds startTimeout{60000};
    int input = -1; // the descriptor that the job reads as standard input; without one, `input` feeds it

    [[nodiscard]] bool usesSavedRun() const { return saveRun || against; }
    [[nodiscard]] bool hasChecks() const { return checkMpi || checkMemory || usesSavedRun(); }
    // A held call is released by the proof of a deadlock, which needs the records of every rank.
    [[nodiscard]] bool holdsCalls() const { return checkMpi && recordCalls && !ranks; }

    // How many ranks to start, where no launch line says.
    [[nodiscard]] std::optional<int> tasksOfProgram() const {
        return tasks || !nodes ? tasks : *nodes * resources.tasksPerNode.value_or(1);
    }
};

} // namespace rankdbg::session
