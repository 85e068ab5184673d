// Why the job is stuck: the explanation, who waits for whom, and the message queues.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QLabel;
class QPlainTextEdit;
class QTabWidget;
class QTreeView;

namespace rankdbg::gui {

class HangModel;
class WaitGraph;

class HangDock : public QDockWidget {
    Q_OBJECT
public:
    explicit HangDock(Session& session);

    void diagnose();

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);

private:
    enum List { Waits, Queues, Recent };

    void addList(const QString& title, const char* name, const QString& hint);
    void readMessages(List list);
    void receive(const Event& event);
    void showDiagnosis(const event::Diagnosis& diagnosis);
    void choose(const Place& place, const RankSet& ranks);
    void fitColumns(List list);

    Session* session_;
    QLabel* verdict_;
    QPlainTextEdit* causes_;
    QTabWidget* tabs_;
    WaitGraph* graph_;
    QList<HangModel*> models_;
    QList<QTreeView*> trees_;
    bool asked_ = false;
    bool diagnosed_ = false;
    std::optional<event::Queues> queues_; // comes before the result that tells which list it is for
};

} // namespace rankdbg::gui
