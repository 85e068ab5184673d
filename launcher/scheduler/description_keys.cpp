#include "scheduler/description_keys.hpp"

namespace rankdbg::launcher {
namespace {

const Words& requestPlaceholders() {
    static const Words names = {
        "tag",           "name",          "user",          "nodes",      "tasks",         "tasks_per_node",
        "hms",           "total_minutes", "total_seconds", "partition",  "account",       "cpus",
        "cpus_per_task", "cpus_per_node", "mb_per_node",   "mb_per_cpu", "gpus_per_node", "qos"};
    return names;
}

} // namespace

std::vector<Key> keysOf(Description& description) {
    constexpr bool required = true;
    const auto& request = requestPlaceholders();
    const Words job{"id", "user"};
    const Words output{"id", "user", "name", "home"};
    const Words search{"tag", "user"};
    const Words hosts{"id", "user", "nodes", "count", "host", "hosts", "part", "task"};
    auto& submit = description.submit;
    auto& status = description.status;
    return {
        {"title", &description.title, {}, required},
        {"needs", &description.needs, {}, required},
        {"job_id_variable", &description.jobIdVariable, {}, required},
        {"inside_variable", &description.insideVariable},
        {"cluster_variables", &description.clusterVariables},
        {"ignored_variables", &description.ignoredVariables},
        {"submit.command", &submit.command, request, required},
        {"submit.tag", &submit.tag, request},
        {"submit.nodes", &submit.nodes, request},
        {"submit.tasks", &submit.tasks, request},
        {"submit.nodes_and_tasks", &submit.nodesAndTasks, request},
        {"submit.time", &submit.time, request, required},
        {"submit.partition", &submit.partition, request},
        {"submit.account", &submit.account, request},
        {"submit.tasks_per_node", &submit.tasksPerNode, request},
        {"submit.cpus_per_task", &submit.cpusPerTask, request},
        {"submit.memory", &submit.memory, request},
        {"submit.gpus", &submit.gpus, request},
        {"submit.qos", &submit.qos, request},
        {"submit.chunk", &submit.chunk},
        {"submit.spreads_by_count", &submit.spreadsByCount},
        {"submit.job_id", &submit.jobId, {}, required},
        {"submit.in_doubt", &submit.inDoubt},
        {"submit.directive", &submit.directive},
        {"submit.directives_anywhere", &submit.directivesAnywhere},
        {"submit.gives_time", &submit.givesTime},
        {"submit.setup", &submit.setup},
        {"submit.option_variables", &submit.optionVariables},
        {"status.commands", &status.commands, job, required},
        {"status.history", &status.history, job},
        {"status.unknown", &status.unknown, job, required},
        {"status.state", &status.state, job, required},
        {"status.id", &status.id, job},
        {"status.tag", &status.tag, job, required},
        {"status.owner", &status.owner, job},
        {"status.reason", &status.reason, job},
        {"status.end_reason", &status.endReason, job},
        {"status.undecided", &status.undecided, job},
        {"status.expected_start", &status.expectedStart, job},
        {"status.time_limit", &status.timeLimit, job},
        {"status.time_used", &status.timeUsed, job},
        {"status.time_left", &status.timeLeft, job},
        {"status.started", &status.started, job},
        {"status.started_format", &status.startedFormat},
        {"status.name", &status.name, job},
        {"status.folder", &status.folder, job},
        {"status.output", &status.output, job},
        {"status.default_output", &status.defaultOutput, output},
        {"status.output_fields", &status.outputFields, output},
        {"status.nodes", &status.nodes, job},
        {"states.running", &description.states.running, {}, required},
        {"states.ending", &description.states.ending},
        {"states.ended", &description.states.ended},
        {"find.command", &description.find.command, search, required},
        {"find.job_id", &description.find.jobId, search, required},
        {"cancel.command", &description.cancel, job, required},
        {"partitions.command", &description.partitions.command, Words{"user"}},
        {"partitions.entry", &description.partitions.entry},
        {"running_jobs.command", &description.runningJobs.command, Words{"user"}},
        {"running_jobs.entry", &description.runningJobs.entry},
        {"attach.list_hosts", &description.attach.listHosts, hosts},
        {"attach.host", &description.attach.host, hosts},
        {"attach.on_all_hosts", &description.attach.onAllHosts, hosts},
        {"attach.on_one_host", &description.attach.onOneHost, hosts},
        {"attach.on_hosts_of_part", &description.attach.onHostsOfPart, hosts},
        {"attach.record", &description.attach.record},
        {"attach.leader", &description.attach.leader},
        {"attach.part", &description.attach.part},
        {"attach.task_in_record", &description.attach.taskInRecord},
        {"attach.job_in_id", &description.attach.jobInId},
        {"attach.task_in_id", &description.attach.taskInId},
        {"attach.host_of_task", &description.attach.hostOfTask, hosts},
        {"attach.task_variable", &description.attach.taskVariable},
        {"attach.ask_by_job", &description.attach.askByJob},
    };
}

Words ruleTables() {
    return {"defaults", "unsupported", "impossible", "explanations", "cures"};
}

std::vector<Key> keysOfRule(Description& description, const std::string& table) {
    const auto dot = table.find('.');
    if (dot == std::string::npos || table.find('.', dot + 1) != std::string::npos) {
        return {};
    }
    const auto kind = table.substr(0, dot);
    const auto name = table.substr(dot + 1);
    if (kind == "defaults") {
        auto& rule = description.defaults[name];
        return {{table + ".unless", &rule.unless},
                {table + ".arguments", &rule.arguments, requestPlaceholders()}};
    }
    const std::map<std::string, std::map<std::string, Rule>*> rules{
        {"unsupported", &description.unsupported},
        {"impossible", &description.impossible},
        {"explanations", &description.explanations},
        {"cures", &description.cures}};
    if (!rules.contains(kind)) {
        return {};
    }
    auto& rule = (*rules.at(kind))[name];
    return {{table + ".match", &rule.match},
            {table + ".text", &rule.text, Words{"id"}},
            {table + ".list", &rule.list, Words{"user"}}};
}

} // namespace rankdbg::launcher
