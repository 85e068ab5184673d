// What the checks have found. The chosen finding shows each of its ends in the source, and a divergence its
// elements beside the saved ones.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QPlainTextEdit;
class QPushButton;
class QSplitter;
class QTreeView;

namespace rankdbg::gui {

class TreeModel;

class FindingsDock : public QDockWidget {
    Q_OBJECT
public:
    explicit FindingsDock(Session& session);

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);

private:
    void take(const event::Finding& finding);
    void followCurrent();
    void readCounts();
    void showList();
    void showChosen();
    void addElements(const std::vector<ElementPair>& elements);
    void enable();
    void ignore();
    [[nodiscard]] const event::Finding* chosen() const;
    // The stopped ranks that stand at the finding.
    [[nodiscard]] RankSet standing(const event::Finding* finding) const;

    Session* session_;
    TreeModel* model_;
    QTreeView* list_;
    QPlainTextEdit* text_;
    QPushButton* ignore_;
    QSplitter* ends_;
    QTimer pause_;
    std::vector<event::Finding> findings_;
    std::vector<std::string> limits_;
    std::optional<int> wanted_; // the number of the finding to choose next
    QString detailed_;          // tells whether the ends are still those of the chosen finding
};

} // namespace rankdbg::gui
