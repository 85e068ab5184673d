// The arguments and local variables of the current rank, in its selected frame.
#pragma once

#include "gui/variables/variable_tree.hpp"

#include <QDockWidget>

class QLineEdit;

namespace rankdbg::gui {

class LocalsDock : public QDockWidget {
public:
    LocalsDock(Session& session, Inspector& inspector);

    [[nodiscard]] VariableTree& tree() const { return *tree_; }

private:
    void read();
    void narrow();

    Session* session_;
    Inspector* inspector_;
    VariableTree* tree_;
    QLineEdit* filter_;
};

} // namespace rankdbg::gui
