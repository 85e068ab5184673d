#include "scheduler/resource_words.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

std::int64_t dividedUp(std::int64_t whole, std::int64_t parts) {
    return (whole + parts - 1) / parts;
}

} // namespace

Values amountsOf(const JobPlan& plan) {
    const auto& wanted = plan.resources;
    const std::int64_t nodes = plan.nodes.value_or(
        wanted.tasksPerNode && plan.tasks ? dividedUp(*plan.tasks, *wanted.tasksPerNode) : 1);
    const std::int64_t tasks = plan.tasks.value_or(nodes * wanted.tasksPerNode.value_or(1));
    const std::int64_t tasksPerNode =
        wanted.tasksPerNode.value_or(dividedUp(tasks, std::max<std::int64_t>(nodes, 1)));
    const std::int64_t cpusPerTask = wanted.cpusPerTask.value_or(1);
    const std::int64_t megabytes = wanted.megabytesPerNode.value_or(0);
    return {{"nodes", std::to_string(nodes)},
            {"tasks", std::to_string(tasks)},
            {"tasks_per_node", std::to_string(tasksPerNode)},
            {"cpus", std::to_string(tasks * cpusPerTask)},
            {"cpus_per_task", std::to_string(cpusPerTask)},
            {"cpus_per_node", std::to_string(tasksPerNode * cpusPerTask)},
            {"mb_per_node", std::to_string(megabytes)},
            {"mb_per_cpu",
             std::to_string(dividedUp(megabytes, std::max<std::int64_t>(tasksPerNode * cpusPerTask, 1)))},
            {"gpus_per_node", std::to_string(wanted.gpusPerNode.value_or(0))},
            {"qos", wanted.qos.value_or("")}};
}

std::string warningOfUntold(const Description& description, std::string_view what) {
    return fmt::format("{} is not told {}: it has no standard option for that. Use --submit-arg.",
                       description.title, what);
}

Result<Words> resourceWords(const Description& description, const JobPlan& plan, const Values& values,
                            Words& warnings) {
    const auto& submit = description.submit;
    const auto& wanted = plan.resources;
    const bool knowsNodes = plan.nodes || (plan.tasks && wanted.tasksPerNode);
    if (submit.spreadsByCount && !knowsNodes &&
        (wanted.megabytesPerNode || wanted.gpusPerNode || wanted.tasksPerNode)) {
        return fail(fmt::format("To ask {} for an amount on each node, rankdbg must know the nodes. Give -N, "
                                "or -n with --ntasks-per-node.",
                                description.title));
    }
    Words words;
    Words said; // before expansion
    const auto ask = [&](bool asked, const Words& option, std::string_view what, const Words& amounts = {}) {
        const auto tells = [&](const std::string& word) {
            const auto names = placeholdersIn(word);
            return std::ranges::find_first_of(names, amounts) != names.end();
        };
        if (asked && option.empty() && std::ranges::none_of(said, tells)) {
            warnings.push_back(warningOfUntold(description, what));
        }
        for (const auto& word : asked ? option : Words()) {
            const auto chunk =
                std::ranges::find_if(words, [&](const auto& one) { return submit.chunk.matches(one); });
            (word.starts_with(':') && chunk != words.end() ? *chunk : words.emplace_back()) +=
                expand(word, values);
            said.push_back(word);
        }
    };
    const bool spread = (plan.nodes && plan.tasks) || (knowsNodes && wanted.tasksPerNode);
    if (spread && !submit.nodesAndTasks.empty()) {
        ask(true, submit.nodesAndTasks, "");
    } else {
        ask(plan.nodes.has_value(), submit.nodes, "the number of nodes");
        ask(plan.tasks.has_value(), submit.tasks, "the number of tasks");
    }
    ask(wanted.tasksPerNode.has_value(), submit.tasksPerNode, "the ranks on a node", {"tasks_per_node"});
    ask(wanted.cpusPerTask.has_value(), submit.cpusPerTask, "the threads of a rank",
        {"cpus", "cpus_per_task", "cpus_per_node"});
    ask(wanted.megabytesPerNode.has_value(), submit.memory, "the memory");
    ask(wanted.gpusPerNode.has_value(), submit.gpus, "the GPUs");
    ask(wanted.qos.has_value(), submit.qos, "the quality of service");
    return words;
}

} // namespace rankdbg::launcher
