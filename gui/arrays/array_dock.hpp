// Up to four arrays side by side: on a few ranks as tables, plots or heat maps, or over all ranks as one
// field. They follow the stops.
#pragma once

#include "gui/arrays/array_pane.hpp"
#include "gui/session/inspector.hpp"

#include <QDockWidget>

class QActionGroup;
class QComboBox;
class QLineEdit;
class QMenu;

namespace rankdbg::gui {

class ArrayControls;

class ArrayDock : public QDockWidget {
public:
    ArrayDock(Session& session, Inspector& inspector);

    void showArray(const QString& expression, bool beside);

private:
    QWidget* jumpButton();
    QWidget* exportButton();
    void addPane();
    void takeExpressions();
    void chooseView();
    [[nodiscard]] ArrayPane::View view() const;
    [[nodiscard]] Result<RankSet> chosenRanks() const;
    void read(bool anew);
    void jump(std::size_t which, ArrayPane::Landmark landmark);
    void unmark();
    // The first of those with the most dimensions, whose planes the controls offer.
    [[nodiscard]] ArrayPane* leading() const;
    [[nodiscard]] QString suffixFor(std::size_t which) const;

    Session* session_;
    QLineEdit* field_;
    QComboBox* ranks_;
    QActionGroup* views_;
    QSplitter* row_;
    ArrayControls* controls_;
    std::vector<ArrayPane*> panes_;
    Words expressions_;
    std::optional<ArrayView> zoom_; // the part around a jump, where the whole would be thinned
    bool fresh_ = false;            // an array has just been added
    bool stitched_ = false;
};

} // namespace rankdbg::gui
