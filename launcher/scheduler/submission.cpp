#include "scheduler/submission.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/batch_script.hpp"
#include "scheduler/job_status.hpp"
#include "scheduler/resource_words.hpp"
#include "scheduler/schedulers.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

namespace rankdbg::launcher {
namespace {

// The default time limit is short, since schedulers start short jobs sooner.
constexpr int defaultSeconds = 30 * 60;

// The options that the user gave, a line for each directive and one for the submit arguments.
std::string usersOptions(const Words& directives, const Words& arguments) {
    std::string options;
    for (const auto& directive : directives) {
        options += directive.substr(0, std::min(directive.find(" #"), directive.find("\t#"))) + '\n';
    }
    std::ranges::replace(options, '\t', ' ');
    return options + ' ' + join(arguments, " ");
}

// The options that the user gave through the environment, as further lines of usersOptions.
Result<std::string> optionsInVariables(const Description& description) {
    std::string options;
    for (const auto& pair : description.submit.optionVariables) {
        if (pair.size() != 2 || !io::environmentVariable(pair[0].c_str())) {
            continue;
        }
        const auto line = ' ' + pair[1] + ' ';
        if (const auto* rule = findRule(description.unsupported, line)) {
            return fail(fmt::format("{} The variable {} gives that option: unset it.", rule->text, pair[0]));
        }
        options += '\n' + line;
    }
    return options;
}

// A script's job is named after the script, as without rankdbg. Grid Engine and PBS allow few characters.
std::string jobName(const JobPlan& plan) {
    std::string name =
        plan.script ? std::string(baseName(*plan.script)) : "rankdbg-" + std::string(baseName(plan.program));
    std::ranges::replace_if(
        name, [](char c) { return !isNameChar(c) && c != '-' && c != '.'; }, '_');
    constexpr std::size_t longest = 64;
    return (name.empty() || isDigit(name.front()) ? "job-" : "") + name.substr(0, longest);
}

Values valuesOf(const JobPlan& plan, int seconds) {
    auto values = amountsOf(plan);
    values.insert({{"tag", plan.tag},
                   {"name", jobName(plan)},
                   {"user", userName()},
                   {"hms", fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)},
                   {"total_minutes", std::to_string((seconds + 59) / 60)},
                   {"total_seconds", std::to_string(seconds)},
                   {"partition", plan.partition.value_or("")},
                   {"account", plan.account.value_or("")}});
    return values;
}

} // namespace

std::string userName() {
    const passwd* user = ::getpwuid(::getuid());
    return user != nullptr ? user->pw_name : std::to_string(::getuid());
}

Result<Submission> prepareSubmission(const Description& description, const JobPlan& plan) {
    const auto seconds = plan.time ? parseTimeLimit(*plan.time) : defaultSeconds;
    if (!seconds) {
        return fail(seconds.error());
    }
    auto lines = plan.script ? readDirectives(description, *plan.script) : Words{};
    if (!lines) {
        return fail(lines.error());
    }
    const auto inVariables = optionsInVariables(description);
    if (!inVariables) {
        return fail(inVariables.error());
    }
    const auto options = usersOptions(*lines, plan.submitArguments) + *inVariables;
    for (const auto& [name, rule] : description.unsupported) {
        if (rule.match.matches(options)) {
            return fail(rule.text);
        }
    }

    const auto& submit = description.submit;
    const auto values = valuesOf(plan, *seconds);
    Submission submission;
    const auto add = [&](const Words& words) {
        submission.command.insert(submission.command.end(), words.begin(), words.end());
    };
    const auto ask = [&](bool wanted, const Words& words, std::string_view what) {
        if (wanted && words.empty()) {
            submission.warnings.push_back(warningOfUntold(description, what));
        } else if (wanted) {
            add(expand(words, values));
        }
    };
    add(expand(submit.command, values));
    for (const auto& [name, rule] : description.defaults) {
        if (!rule.unless.matches(options)) {
            add(expand(rule.arguments, values));
        }
    }
    const auto resources = resourceWords(description, plan, values, submission.warnings);
    if (!resources) {
        return fail(resources.error());
    }
    add(*resources);
    ask(plan.time || !submit.givesTime.matches(options), submit.time, "the time limit");
    ask(plan.partition.has_value(), submit.partition, "the partition");
    ask(plan.account.has_value(), submit.account, "the account");
    add(plan.submitArguments);
    // The tag comes last, so that no argument of the user's replaces it.
    add(expand(submit.tag, values));

    lines->insert(lines->end(), submit.setup.begin(), submit.setup.end());
    submission.script = batchScript(*lines, plan);
    return submission;
}

} // namespace rankdbg::launcher
