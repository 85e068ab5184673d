// The open source files, one to a tab. It follows the current rank, and reads every file through the
// session, since the job may be on another machine.
#pragma once

#include "gui/source/trail.hpp"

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
    void takeKeyboard();
    void rememberTabs();
    [[nodiscard]] FindBar& finder() { return *finder_; }
    [[nodiscard]] QList<QAction*> trailActions() const { return {back_, forward_}; }
    [[nodiscard]] SourceEditor* editorInFront() const;
    [[nodiscard]] std::optional<SourceLine> cursorLine() const;
    // Whether it has a file, or a word about one.
    [[nodiscard]] bool showsAnything() const;

Q_SIGNALS:
    void opened(rankdbg::gui::SourceEditor* editor);
    void frontChanged();

private:
    void addTrailButtons();
    void begin(bool restart);
    void reopenTabs();
    void open(const Place& place);
    SourceEditor* editorFor(const std::string& path);
    [[nodiscard]] SourceEditor* editorAt(int tab) const;
    void read(SourceEditor* editor);
    void close(SourceEditor* editor);
    void locateMissing();
    void followCurrent();
    void markAll();
    void explain(const QString& whyNoSource);

    Session* session_;
    QTabWidget* tabs_;
    QFrame* strip_;
    QLabel* note_;
    QPushButton* locate_;
    QLabel* hint_;
    FindBar* finder_;
    QAction* back_ = nullptr;
    QAction* forward_ = nullptr;
    Trail trail_;
    std::optional<std::string> program_; // whose tabs are open
    std::optional<Group<Place>> frame_;
    Place wanted_;                            // what was last to be shown
    std::map<std::string, QString> warnings_; // by path
};

} // namespace rankdbg::gui
