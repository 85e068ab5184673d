// What the job writes, labelled by rank. It follows the end unless the user has scrolled away from it.
#pragma once

#include "gui/client/session.hpp"
#include "gui/models/output_model.hpp"

#include <QDockWidget>
#include <QTimer>

class QTableView;

namespace rankdbg::gui {

class OutputDock : public QDockWidget {
public:
    explicit OutputDock(Session& session);

private:
    void flush();
    void clear();

    OutputModel* model_;
    QTableView* table_;
    QTimer timer_;
};

} // namespace rankdbg::gui
