#include "cli/report/recorder.hpp"

#include "api/json.hpp"
#include "cli/report/wording.hpp"
#include "io/files.hpp"
#include "session/sources/source_reader.hpp"

#include <array>
#include <cmath>
#include <filesystem>
#include <limits>

namespace rankdbg::cli::report {
namespace {

constexpr std::size_t tailBytes = 128 * 1024;
constexpr std::size_t mostSnapshots = 10;
constexpr std::size_t mostSources = 40;
constexpr std::uintmax_t largestSource = 2 << 20U;

std::size_t weightOf(const event::Output& output) {
    return output.text.size() + 32;
}

std::size_t weightOf(const Entry& entry) {
    return encodeEvent(entry.event).size();
}

template <class T>
std::size_t weightOf(const T& values) {
    std::size_t weight = 32;
    for (const auto& [ranks, answer] : values.groups) {
        weight += 16 + (answer ? answer->value.size() : 0);
    }
    return weight;
}

// Cuts seldom and by much, since each cut moves all the rest.
template <class T>
void append(Tail<T>& tail, std::size_t& weight, T item) {
    weight += weightOf(item);
    tail.last.push_back(std::move(item));
    if (weight <= 2 * tailBytes) {
        return;
    }
    auto kept = tail.last.begin();
    for (; kept + 1 != tail.last.end() && weight - weightOf(*kept) >= tailBytes; ++kept) {
        weight -= weightOf(*kept);
        ++tail.dropped;
    }
    tail.last.erase(tail.last.begin(), kept);
}

std::string timeNow() {
    const auto now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &parts))};
}

} // namespace

Recorder::Recorder(std::string command) {
    std::error_code ignored;
    report_.command = std::move(command);
    report_.folder = std::filesystem::current_path(ignored);
    report_.host = io::hostName();
    report_.started = timeNow();
}

double Recorder::elapsed() const {
    return std::round(
               std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count()) /
           1000;
}

void Recorder::log(const Event& event) {
    append(report_.log, logWeight_, {elapsed(), event});
}

void Recorder::add(const Event& event) {
    std::visit(Overloaded{
                   [&](const event::Job& job) {
                       if (job.scheduler != "local" && (!report_.job || report_.job->state != job.state)) {
                           log(event);
                       }
                       report_.job = job;
                   },
                   [&](const event::Ready& ready) {
                       report_.ready = ready;
                       report_.diagnosis.reset();
                       log(event);
                   },
                   [&](const event::Diagnosis& diagnosis) {
                       report_.diagnosis = diagnosis;
                       log(event);
                   },
                   [&](const event::Breakpoints& list) {
                       // A deleted tracepoint still has to explain its hits.
                       std::erase_if(report_.breakpoints, [&](const auto& old) {
                           return old.kind != BreakpointKind::Trace ||
                                  std::ranges::count(list.breakpoints, old.number, &BreakpointInfo::number) >
                                      0;
                       });
                       report_.breakpoints.insert(report_.breakpoints.end(), list.breakpoints.begin(),
                                                  list.breakpoints.end());
                   },
                   [&](const event::Watch& watch) {
                       if (watch.number.value != 0 && !watch.groups.empty()) {
                           append(report_.watches, watchWeight_, watch);
                       }
                   },
                   [&](const event::Finding& finding) {
                       keepSource(finding.place);
                       for (const auto& other : finding.related) {
                           keepSource(other.place);
                       }
                   },
                   [&](const event::Trace& trace) { append(report_.traces, traceWeight_, trace); },
                   [&](const event::Output& output) { append(report_.output, outputWeight_, output); },
                   [](const event::Hello&) {},
                   [](const event::Progress&) {},
                   [](const event::Running&) {},
                   [](const event::Settings&) {},
                   [](const event::Settled&) {},
                   [&](const auto&) { log(event); },
               },
               event);
}

void Recorder::add(Snapshot snapshot) {
    for (const auto& [ranks, stop] : snapshot.stops) {
        keepSource(stop.place);
    }
    for (const auto& [ranks, answer] : snapshot.stacks) {
        for (const auto& frame : answer ? answer->frames : std::vector<Frame>()) {
            keepSource(frame.kind == FrameKind::User ? frame.place : Place());
        }
    }
    if (snapshot.diagnosis && snapshot.diagnosis->verdict == Verdict::Deadlock &&
        !(report_.diagnosis && report_.diagnosis->verdict == Verdict::Deadlock)) {
        report_.diagnosis = snapshot.diagnosis;
    }
    auto& kept = report_.snapshots;
    if (kept.size() == mostSnapshots) {
        kept.erase(
            std::ranges::min_element(kept, {}, [](const Moment& one) { return one.snapshot.occasion; }));
    }
    kept.push_back({elapsed(), std::move(snapshot)});
}

// Now and not when the report is read, since the file may be edited by then.
void Recorder::keepSource(const Place& place) {
    const auto& path = place.path;
    std::error_code ignored;
    if (path && report_.source(path) == nullptr && report_.sources.size() < mostSources &&
        std::filesystem::file_size(*path, ignored) <= largestSource) {
        if (auto source = session::readSource(*path, 1, std::numeric_limits<int>::max())) {
            source->changed = place.sourceChanged;
            report_.sources.push_back(std::move(*source));
        }
    }
}

void Recorder::check(const std::string& command, const std::optional<std::string>& origin,
                     const event::CommandResult* result) {
    auto& checks = report_.checks;
    const auto known = std::ranges::find_if(
        checks, [&](const Check& check) { return check.command == command && check.origin == origin; });
    Check& check = known != checks.end() ? *known : checks.emplace_back(Check{command, origin});
    check.runs += result != nullptr ? 1 : 0;
    if (result != nullptr && !result->ok && ++check.failures == 1) {
        check.message = resultText(*result);
        check.errorKind = result->errorKind;
    }
}

const Report& Recorder::current() {
    report_.seconds = elapsed();
    report_.verdict = conclude(report_);
    return report_;
}

} // namespace rankdbg::cli::report
