// The arguments and local variables of the current rank, in its selected frame.
#pragma once

#include "gui/session/inspector.hpp"

#include <QDockWidget>

class QTreeView;

namespace rankdbg::gui {

class LocalsModel;

class LocalsDock : public QDockWidget {
    Q_OBJECT
public:
    LocalsDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void arrayRequested(const QString& expression);

private:
    void addRowActions();
    void read();
    void readOpenParts(const QModelIndex& parent);
    void readParts(const QModelIndex& parent, int first, int count);
    void assign(const std::string& expression, const QString& value, const RankSet& ranks);

    Session* session_;
    Inspector* inspector_;
    LocalsModel* model_;
    QTreeView* tree_;
};

} // namespace rankdbg::gui
