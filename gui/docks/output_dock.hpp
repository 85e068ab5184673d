// What the job writes, labelled by rank, and a line for its input. It follows the end unless the user has
// scrolled away from it.
#pragma once

#include "gui/models/output_model.hpp"
#include "gui/session/session.hpp"

#include <QDockWidget>
#include <QTimer>

class QLineEdit;
class QTableView;

namespace rankdbg::gui {

class OutputDock : public QDockWidget {
public:
    explicit OutputDock(Session& session);

protected:
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    void flush();
    void clear();
    void narrow();
    QWidget* inputLine();

    Session* session_;
    OutputModel* model_;
    OutputFilter* filter_;
    QTableView* table_;
    QLineEdit* ranks_;
    QLineEdit* part_;
    QTimer timer_;
};

} // namespace rankdbg::gui
