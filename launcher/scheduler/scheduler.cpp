#include "scheduler/scheduler.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <linux/memfd.h>
#include <sys/syscall.h>

namespace rankdbg::launcher {
namespace {

std::string complaintOf(const Words& command, const io::Captured& captured) {
    const auto words = trim(trim(captured.err).empty() ? captured.out : captured.err);
    return words.empty()
               ? fmt::format("{} ended with {} and no message.", command.front(), io::describe(captured.exit))
               : std::string(words);
}

// A file in memory leaves nothing to remove, and unlike a pipe it holds a script of any length.
Result<io::Fd> fileHolding(const std::string& text) {
    io::Fd file(static_cast<int>(::syscall(SYS_memfd_create, "rankdbg-script", MFD_CLOEXEC)));
    if (!file || !io::writeAll(file.get(), text) || ::lseek(file.get(), 0, SEEK_SET) != 0) {
        return fail(fmt::format("Cannot write the batch script: {}.", std::strerror(errno)));
    }
    return file;
}

} // namespace

Scheduler::Scheduler(Description description) : description_(std::move(description)) {
    // A user's defaults, such as SQUEUE_STATES, could hide the job or change the output's form.
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string name(*entry, std::strcspn(*entry, "="));
            description_.ignoredVariables.matches(name)) {
            environment_[name] = std::nullopt;
        }
    }
    environment_["LC_MESSAGES"] = "C";
}

Result<Scheduler> Scheduler::named(const std::string& name) {
    auto description = loadDescription(name);
    if (!description) {
        return fail(description.error());
    }
    return Scheduler(std::move(*description));
}

Result<> Scheduler::checkInstalled() const {
    for (const auto& command : description_.needs) {
        if (!io::findProgram(command)) {
            return fail(
                fmt::format("Cannot use {}: its command {} is not on PATH. Run rankdbg on the cluster's "
                            "login node, or load the scheduler's module.",
                            description_.title, command));
        }
    }
    return {};
}

Words Scheduler::cluster() const {
    Words variables;
    for (const auto& name : description_.clusterVariables) {
        variables.push_back(name + '=' + io::environmentVariable(name.c_str()).value_or(""));
    }
    return variables;
}

void Scheduler::useCluster(const Words& variables) {
    for (const auto& variable : variables) {
        const auto equals = variable.find('=');
        const auto value = variable.substr(equals + 1);
        environment_[variable.substr(0, equals)] = value.empty() ? std::nullopt : std::optional(value);
    }
}

Result<io::Captured> Scheduler::run(const Words& command, Values values) const {
    if (command.empty()) {
        return fail(
            fmt::format("{}.toml has an empty command. Give it a program to run.", description_.name));
    }
    values["user"] = userName();
    return io::capture({.argv = expand(command, values), .environment = environment_},
                       durations::schedulerCommand);
}

Result<std::string> Scheduler::outputOf(const Words& command, const Values& values) const {
    const auto captured = run(command, values);
    if (!captured) {
        return fail(captured.error());
    }
    if (captured->exit.code != 0) {
        return fail(complaintOf(command, *captured));
    }
    return captured->out;
}

SubmitAnswer Scheduler::submit(const Submission& submission) const {
    const auto script = fileHolding(submission.script);
    if (!script) {
        return {.words = script.error().message};
    }
    const auto captured = io::capture(
        {.argv = submission.command, .descriptors = {{STDIN_FILENO, script->get()}}, .ownSession = false},
        durations::schedulerCommand);
    if (!captured) {
        return {.words = captured.error().message,
                .inDoubt = io::findProgram(submission.command.front()).has_value()};
    }
    if (const auto id = description_.submit.jobId.first(captured->out); id && captured->exit.code == 0) {
        return {.id = id, .words = std::string(trim(captured->err))};
    }
    const auto words = complaintOf(submission.command, *captured);
    return {.words = words,
            .inDoubt = captured->exit.code.value_or(0) == 0 || description_.submit.inDoubt.matches(words)};
}

JobStatus Scheduler::statusFromHistory(const std::string& id) const {
    const auto output = outputOf(description_.status.history, {{"id", id}});
    const auto status = output ? readStatus(description_, id, *output) : JobStatus{};
    return status.phase == Phase::Gone ? status : JobStatus{};
}

Result<JobStatus> Scheduler::status(const std::string& id) const {
    const auto unknown = description_.status.unknown.with({{"id", id}, {"user", userName()}});
    std::string output;
    for (const auto& command : description_.status.commands) {
        const auto captured = run(command, {{"id", id}});
        if (!captured) {
            return fail(captured.error());
        }
        // A successful command's output may quote any text of the user's, so it is not searched.
        const bool failed = captured->exit.code != 0;
        if (unknown.matches(failed ? captured->err + captured->out : captured->err)) {
            return statusFromHistory(id);
        }
        if (failed) {
            return fail(complaintOf(command, *captured));
        }
        output += captured->out + '\n';
    }
    auto status = readStatus(description_, id, output);
    // Grid Engine is asked only for the states of the user's own jobs, so another user's job has no state.
    if (status.state.empty() && status.owner.value_or(userName()) == userName()) {
        constexpr std::size_t excerpt = 300;
        return fail(fmt::format("Found no state of job {} in the answer of {}. Check status.state in {}.toml "
                                "against: {}",
                                id, description_.title, description_.name, trim(output).substr(0, excerpt)));
    }
    return status;
}

Result<JobStatus> Scheduler::status(const std::string& id, const std::string& tag) const {
    auto found = status(id);
    return found && found->tag != tag ? JobStatus{} : found;
}

Result<std::optional<std::string>> Scheduler::findByTag(const std::string& tag) const {
    const auto output = outputOf(description_.find.command, {{"tag", tag}});
    if (!output) {
        return fail(output.error());
    }
    auto candidates = description_.find.jobId.with({{"tag", tag}, {"user", userName()}}).all(*output);
    // Our job is among the newest, so those are tried first.
    std::ranges::reverse(candidates);
    for (const auto& id : candidates) {
        const auto found = status(id);
        if (!found) {
            return fail(found.error());
        }
        if (found->tag == tag) {
            return id;
        }
    }
    return std::nullopt;
}

Result<> Scheduler::cancel(const std::string& id) const {
    const auto output = outputOf(description_.cancel, {{"id", id}});
    return output ? Result<>{} : fail(output.error());
}

Result<Words> Scheduler::hosts(const std::string& id, const JobStatus& status,
                               const std::optional<std::string>& task) const {
    const auto& attach = description_.attach;
    const Values values{
        {"id", id}, {"user", userName()}, {"nodes", status.nodes.value_or("")}, {"task", task.value_or("")}};
    const auto& pattern = task && !attach.hostOfTask.source.empty() ? attach.hostOfTask : attach.host;
    const auto text = attach.listHosts.empty() ? values.at("nodes") : outputOf(attach.listHosts, values);
    if (!text) {
        return fail(text.error());
    }
    Words hosts;
    for (auto& host : pattern.with(values).all(*text)) {
        if (std::ranges::count(hosts, host) == 0) {
            hosts.push_back(std::move(host));
        }
    }
    return hosts;
}

Result<Words> Scheduler::list(const Description::Listing& listing) const {
    if (listing.command.empty()) {
        return Words();
    }
    return outputOf(listing.command, {}).map([&](const auto& output) { return listing.entry.all(output); });
}

std::string Scheduler::cureFor(const std::string& words) const {
    const auto* cure = findRule(description_.cures, words);
    if (cure == nullptr) {
        return {};
    }
    const auto list = outputOf(cure->list, {}).value_or("");
    return '\n' + cure->text + (trim(list).empty() ? "" : " There are:\n" + std::string(trim(list)));
}

} // namespace rankdbg::launcher
