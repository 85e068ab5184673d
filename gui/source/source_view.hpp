// The open source files, one to a tab. It follows the current rank, and reads every file through the
// session, since the job may be on another machine.
#pragma once

#include "gui/session/session.hpp"
#include "gui/source/line_actions.hpp"

#include <QWidget>

class QFrame;
class QLabel;
class QPushButton;
class QTabWidget;

namespace rankdbg::gui {

class FindBar;
class SourceEditor;

class SourceView : public QWidget {
    Q_OBJECT
public:
    explicit SourceView(Session& session);

    void showPlace(const Place& place);
    // Also marks the line as the one that these ranks will return to.
    void showFrame(const Place& place, const RankSet& ranks);
    void chooseFile();
    void showValueAtCursor();
    void takeKeyboard();
    [[nodiscard]] FindBar& finder() { return *finder_; }
    [[nodiscard]] SourceEditor* editorInFront() const;
    [[nodiscard]] std::optional<SourceLine> cursorLine() const;

Q_SIGNALS:
    void arrayRequested(const QString& expression);

private:
    SourceEditor* editorFor(const std::string& path);
    [[nodiscard]] SourceEditor* editorAt(int tab) const;
    // Tries the candidates in turn. `whyNot` is why the first could not be read.
    void read(SourceEditor* editor, Words candidates, const QString& whyNot = {});
    void close(SourceEditor* editor);
    void locateMissing();
    void followCurrent();
    void markAll();
    void explain(const QString& whyNoSource);
    void showValue(const QString& expression, const QPoint& globalPoint, bool evenAnError);
    void showMenu(SourceEditor* editor, const QPoint& globalPoint);

    Session* session_;
    QTabWidget* tabs_;
    QFrame* strip_;
    QLabel* note_;
    QPushButton* locate_;
    QLabel* hint_;
    FindBar* finder_;
    std::optional<Group<Place>> frame_;
    Place wanted_;                            // what was last to be shown
    std::map<std::string, QString> warnings_; // by path
};

} // namespace rankdbg::gui
