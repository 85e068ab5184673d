#include "gui/checks/source_excerpt.hpp"

#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "present/answer_text.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace rankdbg::gui {

SourceExcerpt::SourceExcerpt(Session& session, const RelatedPlace& end) {
    const auto where = end.place.line ? fileAndLine(end.place) : text(describe(end.place));
    auto* title = named(
        new QPushButton(QString(capitalize(text(end.role)) + " at " + where + ", " + rankPhrase(end.ranks))
                            .replace('&', "&&")),
        "findingEnd");
    title->setFlat(true);
    title->setToolTip(gui::toolTip(text(describe(end.place)) + "\nClick to open it."));
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* missing = mutedLabel(end.place.path ? "" : "It was built without -g, so its source is unknown.");
    missing->setWordWrap(true);
    missing->setAlignment(Qt::AlignCenter);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(title);
    column->addWidget(missing, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(title, &QPushButton::clicked, this, [this, end] { Q_EMIT chosen(end.place, end.ranks); });
    if (!end.place.path || !end.place.line) {
        return;
    }
    session.files().ask(command::ReadSource{*end.place.path}, this,
                        [=](const event::CommandResult& result, const reply::Sources& found) {
                            missing->setText(failureOf(result));
                            if (found.sources.empty()) {
                                return;
                            }
                            auto* editor = named(new SourceEditor(*end.place.path), "excerpt");
                            missing->hide();
                            column->addWidget(editor, 1);
                            editor->show();
                            column->activate();
                            editor->showExcerpt(found.sources.front(), *end.place.line);
                        });
}

} // namespace rankdbg::gui
