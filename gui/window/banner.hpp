// Shows errors and notices above the source, so that none needs a dialog. It keeps the last few.
#pragma once

#include "api/events.hpp"

#include <QFrame>

class QLabel;

namespace rankdbg::gui {

class Banner : public QFrame {
public:
    Banner();

    void add(Severity severity, const QString& message);
    void clear();

private:
    class TextArea;

    void showLines();

    QLabel* symbol_;
    QLabel* label_;
    TextArea* area_;
    QStringList lines_;
    bool due_ = false;
    Severity severity_ = Severity::Info;
};

} // namespace rankdbg::gui
