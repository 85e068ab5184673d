// What the session asks a scheduler for.
#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::launcher {

struct Resources {
    std::optional<int> tasksPerNode;
    std::optional<int> cpusPerTask;
    std::optional<int> megabytesPerNode;
    std::optional<int> gpusPerNode;
    std::optional<std::string> qos;
    bool operator==(const Resources&) const = default;
};
BOOST_DESCRIBE_STRUCT(Resources, (), (tasksPerNode, cpusPerTask, megabytesPerNode, gpusPerNode, qos))

struct JobPlan {
    std::string tag;                 // random and unique; marks the job as ours, and is no secret
    std::string scheduler = "local"; // "local" runs the supervisor here, in the user's allocation if any
    std::string program;             // for people to recognise the job by
    std::optional<int> nodes;
    std::optional<int> tasks;
    std::optional<std::string> time; // minutes or H:M:S, as the user gave it
    std::optional<std::string> partition;
    std::optional<std::string> account;
    Resources resources;
    std::vector<std::string> modules;         // loaded before the supervisor starts
    std::vector<std::string> submitArguments; // passed to the submit command as they are
    std::optional<std::string> script;        // the user's batch script, whose directives the job carries
    std::vector<std::string> supervisor;      // the command that the job runs
    std::vector<std::string> privateFiles;    // removed once the job is gone
};
BOOST_DESCRIBE_STRUCT(JobPlan, (),
                      (tag, scheduler, program, nodes, tasks, time, partition, account, resources, modules,
                       submitArguments, script, supervisor, privateFiles))

} // namespace rankdbg::launcher
