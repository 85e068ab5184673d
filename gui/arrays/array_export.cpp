#include "gui/arrays/array_export.hpp"

#include "base/text.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QWidget>

namespace rankdbg::gui {

void exportNumbers(QWidget* parent, Session& session, const std::string& expression, const RankSet& ranks,
                   const QString& suffix) {
    const std::string name(expression.begin(), std::ranges::find_if_not(expression, isNameChar));
    const FileQuestion question{"Export the Array", text(name.empty() ? "array" : name) + suffix,
                                '*' + suffix, true, text(session.launch().host)};
    askForFile(parent, question, [=, &session](const QString& path) {
        const command::Dump dump{expression, (path.endsWith(suffix) ? path : path + suffix).toStdString()};
        session.perform({dump, ranks.toString()}, parent, [&session](const event::CommandResult& result) {
            Words files;
            for (const auto& group : client::replyOf<reply::Values>(result).groups) {
                if (group.value) {
                    files.push_back(group.value->value);
                }
            }
            if (!files.empty()) {
                Q_EMIT session.notice(Severity::Info, "Wrote " + text(join(files, ", ")) + '.');
            }
        });
    });
}

void exportPicture(QWidget* picture, Session& session) {
    askForFile(
        picture,
        {.title = "Save the Picture", .suggestion = "array.png", .filter = "PNG (*.png)", .toSave = true},
        [picture, &session](const QString& path) {
            if (picture->grab().save(path, "PNG")) {
                Q_EMIT session.notice(Severity::Info, "Wrote " + path + '.');
            } else {
                Q_EMIT session.notice(Severity::Error, "Cannot write " + path + ". Choose another folder.");
            }
        });
}

} // namespace rankdbg::gui
