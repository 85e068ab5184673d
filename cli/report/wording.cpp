#include "cli/report/wording.hpp"

#include "base/text.hpp"
#include "present/format.hpp"

#include <array>
#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

std::string line(std::string text) {
    return text.empty() || text.ends_with('\n') ? std::move(text) : text + '\n';
}

std::string eventText(const Event& event) {
    const auto of = [](const RankSet& ranks, const std::string& text) {
        return ranks.toString() + "  " + text;
    };
    return std::visit(
        Overloaded{
            [](const event::Job& job) {
                constexpr std::array states = {"is waiting", "is running", "has ended"};
                return fmt::format("Job {} {}. {}", job.id, states.at(static_cast<std::size_t>(job.state)),
                                   job.explanation.value_or(""));
            },
            [](const event::Ready& ready) { return "Attached to " + briefly(ready.ranks) + '.'; },
            [&](const event::Stopped& news) { return of(news.ranks, formatStop(news.stop)); },
            [&](const event::Exited& news) { return of(news.ranks, formatExit(news.exit)); },
            [&](const event::Lost& news) { return of(news.ranks, "lost. " + news.reason); },
            [](const event::Notice& notice) { return notice.text; },
            [](const event::Diagnosis& diagnosis) { return diagnosis.text; },
            [](const event::Queues& queues) { return queues.text; },
            [](const event::CommandResult& result) {
                return "> " + result.command + '\n' + resultText(result);
            },
            [](const auto&) { return std::string(); },
        },
        event);
}

} // namespace

std::string briefly(const RankSet& ranks) {
    constexpr std::size_t longest = 40;
    const auto text = ranks.toString();
    return text.size() <= longest
               ? ranks.describe()
               : fmt::format("{} ranks ({},...)", ranks.size(), text.substr(0, text.rfind(',', longest / 2)));
}

std::string capitalized(std::string text) {
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    }
    return text;
}

std::string duration(double seconds) {
    const auto whole = static_cast<std::int64_t>(std::clamp(seconds, 0.0, 1e9));
    return whole < 60 ? fmt::format("{:.1f} s", seconds)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string title(const Moment& moment) {
    constexpr std::array occasions = {"At the end of the session",
                                      "At `snapshot`",
                                      "At SIGUSR1",
                                      "When the session was ended",
                                      "At the failed assert",
                                      "Before the time limit",
                                      "At the time-out",
                                      "In the deadlock",
                                      "At the crash"};
    return fmt::format("{}, after {}", occasions.at(static_cast<std::size_t>(moment.snapshot.occasion)),
                       duration(moment.seconds));
}

std::string tally(const Check& check) {
    if (check.runs <= 1) {
        return check.runs == 0 ? "never reached" : check.failures == 0 ? "passed" : "failed";
    }
    return check.failures == 0 ? fmt::format("passed {} times", check.runs)
                               : fmt::format("failed {} of {} times", check.failures, check.runs);
}

std::string droppedText(std::int64_t dropped, std::string_view what) {
    return dropped == 0 ? "" : fmt::format("({} earlier {} are left out)\n", dropped, what);
}

std::vector<std::pair<std::string, std::string>> factsOf(const Report& report) {
    std::vector<std::pair<std::string, std::string>> facts = {{"Command", report.command},
                                                              {"Folder", report.host + ':' + report.folder}};
    if (report.job && report.job->scheduler != "local") {
        facts.emplace_back("Job", fmt::format("{} ({})", report.job->id, report.job->scheduler));
    }
    if (report.ready) {
        const auto hosts = report.ready->hosts.size();
        facts.emplace_back("Ranks", fmt::format("{} of {} debugged, on {} host{}", report.ready->ranks.size(),
                                                report.ready->size, hosts, hosts == 1 ? "" : "s"));
    }
    facts.emplace_back("Started", report.started + ", by " + report.writer);
    if (report.exitStatus) {
        facts.emplace_back("Ended", fmt::format("after {}, with exit status {}", duration(report.seconds),
                                                *report.exitStatus));
    }
    return facts;
}

std::string logText(const Report& report) {
    auto text = droppedText(report.log.dropped, "entries");
    for (const auto& [seconds, event] : report.log.last) {
        auto time = duration(seconds);
        const auto said = eventText(event);
        for (const auto part : split(trim(said), '\n')) {
            text += fmt::format("{:>8}  {}\n", std::exchange(time, ""), part);
        }
    }
    return text;
}

std::string outputText(const event::Output& output) {
    const auto label = output.ranks.empty() ? "" : '[' + output.ranks.toString() + "] ";
    const std::string_view all = output.text;
    std::string text;
    for (const auto part : all == "\n"
                               ? std::vector<std::string_view>(1)
                               : split(all.substr(0, all.size() - (all.ends_with('\n') ? 1 : 0)), '\n')) {
        text += fmt::format("{}{}\n", label, part);
    }
    return text;
}

std::string resultText(const event::CommandResult& result) {
    return line(result.error.value_or("")) + line(formatResult(result));
}

std::string snapshotText(const Snapshot& snapshot) {
    auto others = snapshot.status;
    removeRanks(others, ranksOf(snapshot.stacks));
    auto text = formatStacks(snapshot.stacks) + formatGroups(others);
    for (const auto& watch : snapshot.watches) {
        text += watch.number.value == 0 ? "" : formatWatch(watch);
    }
    return text + (snapshot.diagnosis ? line(snapshot.diagnosis->text) : "");
}

} // namespace rankdbg::cli::report
