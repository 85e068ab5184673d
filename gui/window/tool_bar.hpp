// A toolbar that drops some buttons' words in a narrow window, so that its last buttons stay in sight.
#pragma once

#include <QAction>
#include <QToolBar>

namespace rankdbg::gui {

class ToolBar : public QToolBar {
public:
    ToolBar() : QToolBar("Toolbar") {
        setObjectName("toolbar");
        setMovable(false);
        setIconSize({18, 18});
        setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }

    // Lets these actions show their icon alone. Those named last are the first to.
    void allowTerse(const QList<QAction*>& actions) { terse_.prepend(actions); }

protected:
    void resizeEvent(QResizeEvent* resize) override {
        for (const auto priority : {QAction::NormalPriority, QAction::LowPriority}) {
            for (const auto& group : std::as_const(terse_)) {
                if (priority == QAction::NormalPriority || sizeHint().width() > width()) {
                    for (auto* action : group) {
                        action->setPriority(priority);
                    }
                }
            }
        }
        QToolBar::resizeEvent(resize);
    }

private:
    QList<QList<QAction*>> terse_;
};

} // namespace rankdbg::gui
