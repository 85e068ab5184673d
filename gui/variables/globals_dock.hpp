// The variables of Fortran's modules, and the global ones of C and C++, whatever the frame. Their names come
// from the program's files, so they can be browsed and watched before any rank runs.
#pragma once

#include "client/globals.hpp"
#include "gui/variables/variable_tree.hpp"

#include <QDockWidget>

class QLineEdit;

namespace rankdbg::gui {

class GlobalsDock : public QDockWidget {
    Q_OBJECT
public:
    GlobalsDock(Session& session, Inspector& inspector);

    [[nodiscard]] VariableTree& tree() const { return *tree_; }

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);

private:
    using Scopes = std::vector<client::GlobalScope>;

    void readNames();
    void narrow();
    void showScopes();
    void readValues(const QModelIndex& heading, int first, int count);
    void goToDeclaration();

    Session* session_;
    Inspector* inspector_;
    VariableTree* tree_;
    QLineEdit* filter_;
    std::shared_ptr<const Scopes> all_ = std::make_shared<Scopes>();
    std::shared_ptr<const Scopes> shown_ = all_; // one for each top row
    bool stale_ = false;
    int narrowed_ = 0;
};

} // namespace rankdbg::gui
