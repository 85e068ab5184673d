#include "gui/window/banner.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/prompt_words.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace rankdbg::gui {

// As tall as its text up to a few lines, and then it scrolls: a launcher's complaint can fill a screen.
class Banner::TextArea : public QScrollArea {
public:
    explicit TextArea(QLabel* label) {
        setWidget(label);
        setWidgetResizable(true);
        setFrameShape(QFrame::NoFrame);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setTone(this, "clear");
        label->setAutoFillBackground(false);
        viewport()->setAutoFillBackground(false);
    }

    void fit() {
        constexpr int mostLines = 6;
        setFixedHeight(
            std::clamp(widget()->heightForWidth(width()), 0, mostLines * fontMetrics().lineSpacing()));
    }

protected:
    void resizeEvent(QResizeEvent* resize) override {
        fit();
        QScrollArea::resizeEvent(resize);
    }
};

Banner::Banner()
    : symbol_(new QLabel), label_(named(plainLabel(), "bannerText")), area_(new TextArea(label_)) {
    setObjectName("banner");
    label_->setWordWrap(true);
    auto* dismiss = new QAction(icon(Glyph::Close), "Dismiss", this);
    auto* button = toolButton(dismiss);
    button->setFixedSize(18, 18);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 6, 7);
    row->addWidget(symbol_, 0, Qt::AlignTop);
    row->addWidget(area_, 1);
    row->addWidget(button, 0, Qt::AlignTop);
    connect(dismiss, &QAction::triggered, this, &Banner::clear);
    hide();
}

void Banner::add(Severity severity, const QString& message) {
    constexpr qsizetype mostMessages = 50;
    constexpr qsizetype longestMessage = 4000;
    const auto line = shorten(inWindowWords(message.trimmed()), longestMessage);
    lines_.removeAll(line);
    lines_.append(line);
    if (lines_.size() > mostMessages) {
        lines_.removeFirst();
    }
    severity_ = std::max(severity_, severity);

    const bool error = severity_ == Severity::Error;
    symbol_->setPixmap(icon(error                         ? Glyph::Crashed
                            : severity_ == Severity::Info ? Glyph::Info
                                                          : Glyph::Warning)
                           .pixmap(16, 16));
    setTone(this, error ? "error" : severity_ == Severity::Info ? "info" : "warning");
    label_->setText(lines_.join('\n'));
    show();
    if (!std::exchange(due_, true)) { // a storm of failures costs one layout
        QMetaObject::invokeMethod(this, &Banner::showLines, Qt::QueuedConnection);
    }
}

void Banner::showLines() {
    due_ = false;
    area_->fit();
}

void Banner::clear() {
    lines_.clear();
    label_->clear();
    severity_ = Severity::Info;
    hide();
}

} // namespace rankdbg::gui
