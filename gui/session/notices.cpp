#include "gui/session/notices.hpp"

#include "gui/session/wording.hpp"

namespace rankdbg::gui {

std::vector<Notice> noticesFor(const Event& event, const client::Job& job, bool live) {
    std::vector<Notice> notices;
    const auto add = [&](Severity severity, const QString& message) {
        notices.push_back({severity, message});
    };
    std::visit(Overloaded{
                   [&](const event::Notice& news) { add(news.severity, text(news.text)); },
                   [&](const event::Stopped& news) {
                       const auto note = text(news.stop.note.value_or(""));
                       if (news.stop.failure()) {
                           add(Severity::Error,
                               statusSentence(news.ranks, {RankState::Stopped, news.stop}) + ". " + note);
                       } else if (!note.isEmpty()) {
                           add(Severity::Warning, capitalize(rankPhrase(news.ranks)) + ": " + note);
                       }
                   },
                   [&](const event::Exited& news) {
                       if (!news.exit.clean()) {
                           add(Severity::Warning,
                               statusSentence(news.ranks, {RankState::Exited, {}, news.exit}) + '.');
                       }
                       if (job.inState(RankState::Exited) == job.ranks) {
                           add(Severity::Info, "Every rank has exited.");
                       }
                   },
                   [&](const event::Lost& news) {
                       add(Severity::Error, "Lost " + rankPhrase(news.ranks) + ": " + text(news.reason));
                   },
                   [&](const event::Job& news) {
                       if (news.state == JobState::Ended && live) {
                           add(Severity::Info,
                               ("The job has ended. " + text(news.explanation.value_or(""))).trimmed());
                       }
                   },
                   [](const auto&) {},
               },
               event);
    return notices;
}

} // namespace rankdbg::gui
