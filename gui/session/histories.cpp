#include "gui/session/histories.hpp"

#include "base/numbers.hpp"
#include "gui/session/wording.hpp"
#include "present/format_data.hpp"

namespace rankdbg::gui {

Histories::Histories(Session& session) : session_(&session) {
    connect(session_, &Session::began, this, [this] {
        all_.clear();
        Q_EMIT changed();
    });
    connect(session_, &Session::watchesChanged, this, &Histories::noteWatches);
    connect(session_, &Session::received, this, [this](const Event& event) {
        if (const auto* trace = std::get_if<event::Trace>(&event)) {
            noteTrace(*trace);
        } else if (const auto* list = std::get_if<event::Breakpoints>(&event)) {
            for (const auto& breakpoint : list->breakpoints) {
                traced_[breakpoint.number] = breakpoint.expressions;
            }
        }
    });
}

void Histories::noteWatches() {
    const auto& job = session_->job();
    const auto& columns = session_->watches()->columns;
    if (session_->plan()) {
        return;
    }
    std::erase_if(all_, [&](const auto& entry) {
        return entry.first.second < 0 && std::ranges::none_of(columns, [&](const auto& column) {
                   return column->number.value == entry.first.first;
               });
    });
    const auto stopped = job.stopped().list();
    for (const auto& column : columns) {
        if (!column->comparison.min && column->comparison.odd.empty()) { // it has no number
            continue;
        }
        auto& history = all_.try_emplace({column->number.value, -1}, History{text(column->expression), "stop",
                                                                             client::TimeSeries(job.ranks)})
                            .first->second;
        if (std::exchange(history.lastColumn, column) == column) {
            continue;
        }
        const auto time = history.series.lastTime() +
                          (std::exchange(history.lastResume, job.resumes) == job.resumes ? 0 : 1);
        for (const Rank rank : stopped) {
            if (const auto* value = column->at(rank); value != nullptr && value->number) {
                history.series.add(time, rank, *value->number);
            }
        }
    }
    Q_EMIT changed();
}

void Histories::noteTrace(const event::Trace& trace) {
    const auto& expressions = traced_[trace.number];
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        const Key key{trace.number.value, static_cast<int>(index)};
        for (const auto& [ranks, logged] : trace.groups) {
            const auto number =
                parseNumber(logged ? loggedPart(logged->value, expressions, index).value_or("") : "");
            if (number && !all_.contains(key)) {
                all_.emplace(
                    key,
                    History{QString("%1 (trace %2)").arg(text(expressions[index])).arg(trace.number.value),
                            "hit", client::TimeSeries(session_->job().ranks)});
            }
            if (number) {
                all_.at(key).series.add(trace.hit, ranks, static_cast<double>(*number));
            }
        }
    }
    Q_EMIT changed();
}

} // namespace rankdbg::gui
