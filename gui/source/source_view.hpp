// The open source files, one to a tab. It follows the current rank, and reads every file through the
// session, since the job may be on another machine.
#pragma once

#include "gui/client/session.hpp"
#include "gui/source/line_actions.hpp"

#include <QWidget>

class QLabel;
class QTabWidget;

namespace rankdbg::gui {

class SourceEditor;

class SourceView : public QWidget {
public:
    explicit SourceView(Session& session);

    void showPlace(const Place& place);
    // Also marks the line as the one that these ranks will return to.
    void showFrame(const Place& place, const RankSet& ranks);
    void chooseFile();
    [[nodiscard]] std::optional<SourceLine> cursorLine() const;

private:
    SourceEditor* editorFor(const std::string& path);
    [[nodiscard]] SourceEditor* editorAt(int tab) const;
    void read(SourceEditor* editor);
    void followCurrent();
    void markAll();
    void explain(const QString& whyNoSource);
    void showMenu(SourceEditor* editor, const QPoint& globalPoint);

    Session* session_;
    QTabWidget* tabs_;
    QLabel* note_;
    std::optional<Group<Place>> frame_;
};

} // namespace rankdbg::gui
