#include "scheduler/schedulers.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <limits>

namespace rankdbg::launcher {
namespace {

Result<Scheduler> detectScheduler() {
    auto names = schedulerNames();
    const auto allNames = join(names, ", ");
    if (const auto allocation = currentAllocation()) {
        names.insert(names.begin(), allocation->scheduler);
    }
    for (const auto& name : names) {
        auto scheduler = Scheduler::named(name);
        if (!scheduler || scheduler->checkInstalled()) {
            return scheduler;
        }
    }
    return fail(
        fmt::format("Found no scheduler's commands on PATH (looked for {}). Run rankdbg on the cluster's "
                    "login node, or leave out --submit to run on this machine.",
                    allNames));
}

} // namespace

Result<Scheduler> installedScheduler(const std::string& name) {
    auto scheduler = name == "auto" ? detectScheduler() : Scheduler::named(name);
    if (const auto installed = scheduler ? scheduler->checkInstalled() : Result<>{}; !installed) {
        return fail(installed.error());
    }
    return scheduler;
}

Result<std::string> resolveScheduler(const std::string& name) {
    if (name == "local") {
        return name;
    }
    const auto scheduler = installedScheduler(name);
    if (!scheduler) {
        return fail(scheduler.error());
    }
    return scheduler->description().name;
}

Result<int> parseTimeLimit(std::string_view text) {
    text = trim(text);
    const auto colons = std::ranges::count(text, ':');
    if (colons == 1 && text.find('-') == std::string_view::npos && parseDuration(text)) {
        return fail(
            fmt::format("The time limit \"{0}\" is minutes and seconds to Slurm, but hours and minutes to "
                        "LSF. Write {0}:00 or 0:{0}.",
                        text));
    }
    std::optional<int> seconds;
    if (colons == 2) {
        seconds = parseDuration(text);
    } else if (colons == 0) {
        seconds = parseDuration(fmt::format("0:{}:0", text));
    }
    if (!seconds || *seconds == 0) {
        return fail(fmt::format("\"{}\" is not a time limit. Give minutes (20), H:M:S (1:30:00) or D-H:M:S, "
                                "above zero.",
                                text));
    }
    return *seconds;
}

std::optional<Allocation> currentAllocation() {
    for (const auto& name : schedulerNames()) {
        // A faulty description is reported when somebody asks for that scheduler.
        const auto description = loadDescription(name).value_or(Description{});
        const auto id = io::environmentVariable(description.jobIdVariable.c_str());
        const auto& inside = description.insideVariable;
        if (id && (inside.empty() || io::environmentVariable(inside.c_str()))) {
            return Allocation{.scheduler = name, .id = *id};
        }
    }
    return std::nullopt;
}

Result<int> parseMemory(std::string_view text) {
    const auto size = toLower(trim(text));
    const auto digits = std::min(size.find_first_not_of("0123456789"), size.size());
    const std::map<std::string, std::int64_t, std::less<>> megabytes = {
        {"m", 1}, {"mb", 1}, {"g", 1024}, {"gb", 1024}, {"t", 1 << 20}, {"tb", 1 << 20}};
    const auto unit = megabytes.find(trim(std::string_view(size).substr(digits)));
    const auto number = parseInt(size.substr(0, digits)).value_or(0);
    if (number <= 0 || unit == megabytes.end() || number * unit->second > std::numeric_limits<int>::max()) {
        return fail(fmt::format(
            "\"{}\" is not an amount of memory. Give a whole number with M, G or T, such as 1500M or 16G.",
            text));
    }
    return static_cast<int>(number * unit->second);
}

} // namespace rankdbg::launcher
