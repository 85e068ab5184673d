#include "scheduler/job_status.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/submission.hpp"

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <limits>

namespace rankdbg::launcher {
namespace {

namespace fs = std::filesystem;

class StatusReader {
public:
    StatusReader(const Description& description, const std::string& id, const std::string& output)
        : keys_(description.status), output_(output), values_{{"id", id}, {"user", userName()}} {}

    // Schedulers fill a field that has no value with one of these words.
    [[nodiscard]] std::optional<std::string> field(const Pattern& pattern) const {
        auto text = pattern.with(values_).first(output_);
        return text == "" || text == "-" || text == "None" || text == "Unknown" ? std::nullopt : text;
    }

    [[nodiscard]] std::optional<int> secondsLeft() const {
        if (const auto left = duration(keys_.timeLeft)) {
            return left;
        }
        const auto limit = duration(keys_.timeLimit);
        const auto used = keys_.started.source.empty() ? duration(keys_.timeUsed) : secondsSinceStart();
        // PBS reports no time used until the node's first report.
        return limit ? std::optional(std::max(*limit - used.value_or(0), 0)) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::string> outputFile() const {
        auto values = values_;
        values["name"] = field(keys_.name).value_or("");
        values["home"] = io::environmentVariable("HOME").value_or("");
        const auto standardName = expand(keys_.defaultOutput, values);
        auto name = field(keys_.output).value_or(standardName);
        if (name.empty()) {
            return std::nullopt;
        }
        for (const auto& pair : keys_.outputFields) {
            if (pair.size() == 2 && !pair[0].empty()) {
                replaceAll(name, pair[0], expand(pair[1], values));
            }
        }
        std::error_code ignored;
        const auto path = fs::absolute(fs::path(field(keys_.folder).value_or("")) / name, ignored);
        return (fs::is_directory(path, ignored) ? path / standardName : path).lexically_normal();
    }

private:
    static void replaceAll(std::string& text, const std::string& from, const std::string& to) {
        for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
            text.replace(at, from.size(), to);
        }
    }

    [[nodiscard]] std::optional<int> duration(const Pattern& pattern) const {
        return parseDuration(field(pattern).value_or(""));
    }

    [[nodiscard]] std::optional<int> secondsSinceStart() const {
        const auto text = field(keys_.started).value_or("");
        std::tm start{.tm_isdst = -1};
        if (text.empty() || ::strptime(text.c_str(), keys_.startedFormat.c_str(), &start) == nullptr) {
            return std::nullopt;
        }
        return static_cast<int>(std::time(nullptr) - std::mktime(&start));
    }

    const Description::Status& keys_;
    const std::string& output_;
    Values values_;
};

// A state that the description does not name counts as pending, so the job is still cancelled.
Phase phaseOf(const Description::States& states, const std::string& state) {
    if (states.ended.matches(state)) {
        return Phase::Gone;
    }
    if (states.ending.matches(state)) {
        return Phase::Ending;
    }
    return states.running.matches(state) ? Phase::Running : Phase::Pending;
}

} // namespace

const Rule* findRule(const std::map<std::string, Rule>& rules, const std::string& text) {
    const auto found =
        std::ranges::find_if(rules, [&](const auto& rule) { return rule.second.match.matches(text); });
    return found == rules.end() ? nullptr : &found->second;
}

std::optional<int> parseDuration(std::string_view text) {
    const auto dash = text.find('-');
    const auto days = dash == std::string_view::npos ? 0 : parseInt(text.substr(0, dash));
    const auto parts = split(text.substr(dash + 1), ':');
    if (!days || parts.empty() || parts.size() > 3) {
        return std::nullopt;
    }
    std::int64_t seconds = 0;
    for (const auto part : parts) {
        const auto number = parseInt(part);
        if (!number || *number < 0) {
            return std::nullopt;
        }
        seconds = seconds * 60 + *number;
    }
    seconds = seconds * (parts.size() == 2 ? 60 : 1) + std::int64_t{*days} * 24 * 3600;
    return seconds <= std::numeric_limits<int>::max() / 2 ? std::optional(static_cast<int>(seconds))
                                                          : std::nullopt;
}

JobStatus readStatus(const Description& description, const std::string& id, const std::string& output) {
    const StatusReader reader(description, id, output);
    const auto& keys = description.status;
    JobStatus status{.state = reader.field(keys.state).value_or(""),
                     .id = reader.field(keys.id),
                     .tag = reader.field(keys.tag),
                     .owner = reader.field(keys.owner),
                     .outputFile = reader.outputFile(),
                     .nodes = reader.field(keys.nodes),
                     .text = output};
    status.phase = phaseOf(description.states, status.state);
    const Rule* rule = nullptr;
    if (status.phase == Phase::Pending) {
        status.reason = reader.field(keys.reason);
        status.expectedStart = reader.field(keys.expectedStart);
        if (!reader.field(keys.undecided)) {
            rule = findRule(description.impossible, status.reason.value_or("") + '\n' + status.state);
        }
        status.impossible = rule != nullptr;
    } else if (status.phase == Phase::Running) {
        status.secondsLeft = reader.secondsLeft();
    } else {
        status.reason = reader.field(keys.endReason).value_or(status.state);
    }
    for (const auto& word : {status.reason.value_or(""), status.state}) {
        rule = rule != nullptr ? rule : findRule(description.explanations, word);
    }
    if (rule != nullptr) {
        status.reason = status.reason.value_or(status.state);
        status.explanation = expand(rule->text, {{"id", id}});
    }
    return status;
}

} // namespace rankdbg::launcher
