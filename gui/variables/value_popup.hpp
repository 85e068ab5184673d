// The value under the pointer, as a tree that opens and can be edited, above each rank's value. It lies over
// the source until the pointer leaves it, a key is pressed elsewhere, or the rank moves.
#pragma once

#include "gui/variables/variable_tree.hpp"

#include <QFrame>

class QLabel;

namespace rankdbg::gui {

class ValuePopup : public QFrame {
    Q_OBJECT
public:
    ValuePopup(Session& session, Inspector& inspector, QWidget* parent);

    // Shows those of the expressions that have a value. If the user has `asked` by a key, it takes the
    // keyboard, and shows an error too.
    void offer(const Words& expressions, const QPoint& globalPoint, bool asked);

Q_SIGNALS:
    void arrayRequested(const QString& expression, bool beside);

protected:
    void showEvent(QShowEvent* shown) override;
    void hideEvent(QHideEvent* hidden) override;
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    void read();
    void fit();

    Session* session_;
    Inspector* inspector_;
    VariableTree* tree_;
    QLabel* ranks_;
    Words expressions_;
    QPoint anchor_;              // in the parent
    QPointer<QWidget> keyboard_; // who had it before
    bool asked_ = false;
};

} // namespace rankdbg::gui
