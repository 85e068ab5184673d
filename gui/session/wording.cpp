#include "gui/session/wording.hpp"

#include "base/json_names.hpp"
#include "gui/look/number_text.hpp"
#include "gui/session/prompt_words.hpp"
#include "present/answer_text.hpp"

#include <QStringList>

namespace rankdbg::gui {
namespace {

QString breakpointKind(const Stop& stop) {
    return stop.reason == StopReason::Watchpoint ? "watchpoint"
           : stop.reason == StopReason::Catch    ? "catchpoint"
                                                 : "breakpoint";
}

QString stopPhrase(const Stop& stop) {
    QString phrase = "stopped";
    if (stop.failure() && stop.cause) { // the cause says what it was inside
        return "failed in " + text(describe(stop.place)) + ": " +
               text(formatCause(stop.cause, stop.signal, stop.code));
    }
    if (stop.signal) {
        phrase = "received " + text(*stop.signal);
    } else if (stop.breakpoint) {
        phrase = QString("hit %1 %2").arg(breakpointKind(stop)).arg(stop.breakpoint->value);
    } else if (stop.reason == StopReason::Interrupt) {
        phrase = "paused";
    }
    phrase += " in " + (stop.inside ? text(*stop.inside) + ", called from " : QString());
    phrase += text(describe(stop.place));
    return stop.returned ? phrase + "; the call returned " + text(*stop.returned) : phrase;
}

} // namespace

QString text(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString shorten(const QString& whole, qsizetype length) {
    return whole.size() <= length ? whole : whole.left(length - 1) + u'…';
}

QString capitalize(QString sentence) {
    return sentence.replace(0, 1, sentence.left(1).toUpper());
}

QString toolTip(const QString& plain) {
    constexpr qsizetype longest = 2000;
    constexpr qsizetype longestUnwrapped = 110;
    if (plain.isEmpty()) {
        return {};
    }
    const auto lines = plain.left(longest).split('\n');
    return QString("<p style='white-space:%1'>%2</p>")
        .arg(std::ranges::any_of(lines, [](const QString& line) { return line.size() > longestUnwrapped; })
                 ? "pre-wrap"
                 : "pre",
             shorten(plain, longest).toHtmlEscaped());
}

QString rankLabel(const RankSet& ranks, qsizetype length) {
    if (std::ssize(ranks.ranges()) <= length) {
        if (auto label = text(ranks.toString()); label.size() <= length) {
            return label;
        }
    }
    return QString("%L1 ranks").arg(ranks.size());
}

QString rankPhrase(const RankSet& ranks) {
    constexpr std::size_t mostRanges = 6;
    return ranks.ranges().size() <= mostRanges ? text(ranks.describe())
                                               : QString("%L1 ranks").arg(ranks.size());
}

QString fileAndLine(const Place& place) {
    if (place.file && place.line) {
        return text(*place.file) + ':' + QString::number(*place.line);
    }
    return text(place.library.value_or(""));
}

QString stateLabel(const client::RunState& status) {
    if (status.state == RankState::Stopped &&
        (status.stop.breakpoint || status.stop.reason == StopReason::Breakpoint)) {
        return capitalize(breakpointKind(status.stop));
    }
    if (status.stop.signal) {
        return text(*status.stop.signal);
    }
    if (status.state == RankState::Stopped && status.stop.failure()) {
        return status.stop.cause ? text(formatCause(status.stop.cause, {}, {})) : "Failed";
    }
    if (status.state == RankState::Exited && !status.exit.clean()) {
        return status.exit.code ? QString("Exit %1").arg(*status.exit.code) : "Killed";
    }
    return capitalize(text(nameOf(status.state)));
}

QString statusSentence(const RankSet& ranks, const client::RunState& status) {
    const auto subject = capitalize(rankPhrase(ranks)) + ' ';
    if (status.state == RankState::Stopped) {
        return subject + stopPhrase(status.stop);
    }
    if (status.exit.signal) {
        return subject + "died of " + text(*status.exit.signal);
    }
    if (status.exit.code) {
        return subject + QString("exited with code %1").arg(*status.exit.code);
    }
    return subject + (ranks.size() == 1 ? "is " : "are ") + text(nameOf(status.state));
}

QString stateSummary(const client::Job& job) {
    std::map<RankState, int> counts;
    for (const auto& group : job.statuses) {
        counts[group.value.state] += group.ranks.size();
    }
    QStringList parts;
    for (const auto& [state, count] : counts) {
        parts.append(QString("%L1 ").arg(count) + text(nameOf(state)));
    }
    return parts.join(", ");
}

QString schedulerName(std::string_view scheduler) {
    if (scheduler == "gridengine") {
        return "Grid Engine";
    }
    return scheduler == "pbs" || scheduler == "lsf" ? text(scheduler).toUpper() : capitalize(text(scheduler));
}

QString duration(qint64 seconds) {
    const auto padded = [](qint64 number) { return QString::number(number).rightJustified(2, '0'); };
    const auto minutes = seconds / 60;
    const auto front =
        minutes < 60 ? QString::number(minutes) : QString::number(minutes / 60) + ':' + padded(minutes % 60);
    return front + ':' + padded(seconds % 60);
}

QString valueText(const Result<ValueText>& answer) {
    return answer ? text(answer->value) + (answer->cut.value_or(false) ? "…" : "")
                  : inWindowWords(text(answer.error().message));
}

QString counted(qint64 number, const char* noun) {
    return QString("%L1 %2%3")
        .arg(number)
        .arg(noun, number == 1                    ? ""
                   : QString(noun).endsWith("ch") ? "es"
                                                  : "s");
}

QString valuesByRank(const Answers<ValueText>& groups) {
    constexpr std::size_t mostLines = 12;
    constexpr qsizetype longestValue = 90;
    QStringList lines;
    for (std::size_t at = 0; at < std::min(groups.size(), mostLines); ++at) {
        lines.append(
            '[' + rankLabel(groups[at].ranks) + "] " +
            shorten(withFormat(valueText(groups[at].value).left(2 * longestValue), NumberFormat::Shortest),
                    longestValue));
    }
    if (groups.size() > mostLines) {
        lines.append(QString("and %L1 more values").arg(groups.size() - mostLines));
    }
    return lines.join('\n');
}

QString failureOf(const event::CommandResult& result) {
    constexpr qsizetype mostLines = 4;
    if (result.error) {
        return inWindowWords(text(*result.error));
    }

    QStringList lines;
    for (const auto& [ranks, error] : errorsIn(result.reply)) {
        if (lines.size() < mostLines) {
            lines.append(capitalize(rankPhrase(ranks)) + ": " + inWindowWords(text(error.message)));
        }
    }
    return lines.isEmpty() && !result.ok ? "The command failed." : lines.join('\n');
}

} // namespace rankdbg::gui
