// All that rankdbg knows about one scheduler, read from TOML. docs/schedulers.md explains each key.
#pragma once

#include "scheduler/pattern.hpp"

#include <string_view>

namespace rankdbg::launcher {

struct Rule {
    Pattern match;
    std::string text;
    Words list; // a command whose output follows the text
};

struct Default {
    Pattern unless;
    Words arguments;
};

struct Description {
    std::string name;
    std::string title;
    Words needs;
    std::string jobIdVariable;
    std::string insideVariable;
    Words clusterVariables;
    Pattern ignoredVariables;

    struct Submit {
        Words command, tag, nodes, tasks, nodesAndTasks, time, partition, account;
        Words tasksPerNode, cpusPerTask, memory, gpus, qos;
        Pattern jobId, inDoubt, directive, givesTime, chunk;
        bool spreadsByCount = false; // it is told amounts for each task or chunk, which follow from the nodes
        bool directivesAnywhere = false;
        Words setup;
        std::vector<Words> optionVariables; // each a variable, and the option that it stands for
    } submit;

    struct Status {
        std::vector<Words> commands;
        Words history;
        Pattern unknown, state, id, tag, owner, reason, endReason, undecided, expectedStart;
        Pattern timeLimit, timeUsed, timeLeft, started, name, folder, output, nodes;
        std::string startedFormat, defaultOutput;
        std::vector<Words> outputFields;
    } status;

    struct States {
        Pattern running, ending, ended;
    } states;

    struct Find {
        Words command;
        Pattern jobId;
    } find;

    Words cancel;

    struct Listing {
        Words command;
        Pattern entry;
    } partitions, runningJobs;

    struct Attach {
        Words listHosts, onAllHosts, onOneHost, onHostsOfPart;
        Pattern host, record, leader, part, taskInRecord;
        Pattern jobInId, taskInId, hostOfTask;
        std::string taskVariable;
        bool askByJob = false;
    } attach;

    std::map<std::string, Default> defaults;
    std::map<std::string, Rule> unsupported, impossible, explanations, cures;
};

// The built-in description, if there is one, with the site's and the user's files laid over it.
Result<Description> loadDescription(const std::string& name);
// The schedulers that files add come first, then the built-in ones, in the order that "auto" tries them.
Words schedulerNames();

struct BuiltInDescription {
    std::string_view name;
    std::string_view text;
};
// Generated from descriptions/*.toml.
std::vector<BuiltInDescription> builtInDescriptions();

} // namespace rankdbg::launcher
