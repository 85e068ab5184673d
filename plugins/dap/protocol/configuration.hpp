// The arguments of `launch` and `attach`. docs/ides.md and the extension's package.json explain each.
#pragma once

#include <boost/describe/class.hpp>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rankdbg::dap {

using Words = std::vector<std::string>;
using Text = std::optional<std::string>;
using Table = std::map<std::string, std::string>;

struct CheckSettings {
    bool checkMpi = false;
    bool checkMemory = false;
    Text guardPage, saveRun, saveLimit, against, tolerance;
    Words suppress;
};
BOOST_DESCRIBE_STRUCT(CheckSettings, (),
                      (checkMpi, checkMemory, guardPage, saveRun, saveLimit, against, tolerance, suppress))

// What goes to `rankdbg serve`, which checks the values.
struct JobSettings : CheckSettings {
    Text program, cwd, ranks, submit, nodes, time, partition, account, script, job, pid, config;
    Text stop, grace, startAt, debugRanks, mpiProgram, nth, gdb, ranksPerGdb, lostAfter, hangAfter, log;
    Text commandFile, remote, remoteRankdbg, remoteGrace, ranksPerNode, threadsPerRank, memory, gpusPerNode,
        qos;
    Words args, modules, submitArgs, cores, commands, reports, options, sourceDirs;
    Table env;
    std::optional<std::variant<std::string, Words>> launcher;
    bool inside = false;
    bool listenAll = false;
    bool noRecord = false;
    bool answersQuestions = false; // the editor handles the event rankdbg/question
};
BOOST_DESCRIBE_STRUCT(JobSettings, (CheckSettings),
                      (program, cwd, ranks, submit, nodes, time, partition, account, script, job, pid, config,
                       stop, grace, startAt, debugRanks, mpiProgram, nth, gdb, ranksPerGdb, lostAfter,
                       hangAfter, log, commandFile, remote, remoteRankdbg, args, modules, submitArgs, cores,
                       commands, reports, options, sourceDirs, env, launcher, inside, listenAll, noRecord,
                       remoteGrace, ranksPerNode, threadsPerRank, memory, gpusPerNode, qos, answersQuestions))

struct Configuration : JobSettings {
    std::optional<bool> stopOnEntry;
    std::optional<bool> keepSession;
    std::optional<int> threadLimit;
    Text showRanks, step;
    Table sourceMap;
    bool stopEachThread = false;
    bool showConsoleBreakpoints = false;
    bool noDebug = false;

    Words misspelt; // a sentence for each key that is nearly one of these
};
BOOST_DESCRIBE_STRUCT(Configuration, (JobSettings),
                      (stopOnEntry, keepSession, threadLimit, showRanks, step, sourceMap, stopEachThread,
                       showConsoleBreakpoints, noDebug))

} // namespace rankdbg::dap
