// An array or a slice of it on one rank or a few, as a table, a plot or a heat map. It follows the stops.
#pragma once

#include "gui/models/array_model.hpp"
#include "gui/session/inspector.hpp"

#include <QDockWidget>

class QActionGroup;
class QComboBox;
class QLabel;
class QLineEdit;
class QSplitter;
class QStackedWidget;
class QTableView;

namespace rankdbg::gui {

class ArrayPicture;

class ArrayDock : public QDockWidget {
public:
    ArrayDock(Session& session, Inspector& inspector);

    void showArray(const QString& expression);

private:
    struct Table {
        QWidget* frame;
        QLabel* title;
        QTableView* view;
        ArrayModel* model;
    };

    QWidget* exportButton();
    [[nodiscard]] Result<RankSet> chosenRanks() const;
    void read();
    void showSlices(std::shared_ptr<const ArraySlices> all);
    void showView();
    void addTable();
    void say(const QString& summary, const char* tone);
    void exportNumbers(const QString& suffix);

    Session* session_;
    Inspector* inspector_;
    QLineEdit* field_;
    QComboBox* ranks_;
    QActionGroup* views_;
    QLabel* summary_;
    QLabel* hint_;
    QStackedWidget* pages_;
    QSplitter* tableRow_;
    ArrayPicture* picture_;
    std::vector<Table> tables_;
    std::string expression_;
    std::shared_ptr<const ArraySlices> all_ = std::make_shared<ArraySlices>();
    int asked_ = 0;
};

} // namespace rankdbg::gui
