#include "gui/look/widgets.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDockWidget>
#include <QFontDatabase>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QProxyStyle>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

template <class View>
class HintedView : public View {
public:
    explicit HintedView(QString hint) : hint_(std::move(hint)) {}

protected:
    void paintEvent(QPaintEvent* paint) override {
        View::paintEvent(paint);
        if (this->model()->rowCount() == 0) {
            QPainter painter(this->viewport());
            painter.setPen(color::muted);
            painter.setFont(QApplication::font());
            painter.drawText(this->viewport()->rect().adjusted(16, 0, -16, 0),
                             Qt::AlignCenter | Qt::TextWordWrap, hint_);
        }
    }

private:
    QString hint_;
};

// Fusion, with our icons in place of its dated ones.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_DockWidget_ButtonsHaveFrame ||
            hint == SH_EtchDisabledText) {
            return 0;
        }
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }

    QIcon standardIcon(StandardPixmap wanted, const QStyleOption* option,
                       const QWidget* widget) const override {
        if (wanted == SP_TitleBarCloseButton || wanted == SP_TitleBarNormalButton) {
            return icon(wanted == SP_TitleBarCloseButton ? Glyph::Close : Glyph::Float);
        }
        return QProxyStyle::standardIcon(wanted, option, widget);
    }
};

void copySelection(const QAbstractItemView* view) {
    auto cells = view->selectionModel()->selectedIndexes();
    std::sort(cells.begin(), cells.end());
    QString copied;
    for (qsizetype at = 0; at < cells.size(); ++at) {
        if (at > 0) {
            copied += cells[at].row() == cells[at - 1].row() ? '\t' : '\n';
        }
        copied += cells[at].data().toString();
    }
    QApplication::clipboard()->setText(copied);
}

void setUp(QAbstractItemView* view, QHeaderView* header, QAbstractItemModel* model) {
    constexpr int rowsMeasured = 100;
    view->setModel(model);
    view->setFrameShape(QFrame::NoFrame);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    view->setTabKeyNavigation(false);
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false); // which would look at every selected row on each paint
    header->setResizeContentsPrecision(rowsMeasured);
    header->setTextElideMode(Qt::ElideRight);
    QObject::connect(addLocalAction(view, {}, "Copy", QKeySequence::Copy), &QAction::triggered, view,
                     [view] { copySelection(view); });
}

} // namespace

void applyStyle() {
    QApplication::setStyle(new Style);
    QPalette palette(color::window, color::window);
    palette.setColor(QPalette::Base, color::paper);
    palette.setColor(QPalette::Disabled, QPalette::Base, color::window.darker(103));
    palette.setColor(QPalette::Highlight, color::accent);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, color::ink);
        palette.setColor(QPalette::Disabled, role, color::stale);
    }
    palette.setColor(QPalette::PlaceholderText, color::stale);
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(icon(Glyph::Application));
    qApp->setStyleSheet(
        QString("QDockWidget::title { background: %1; padding: 4px 6px; }"
                "QMainWindow::separator { background: %2; width: 3px; height: 3px; }"
                "QTableView, QTreeView, QListView { selection-background-color: %3; selection-color: %4; }"
                "QHeaderView { background: %5; }"
                "QHeaderView::section { background: %5; color: %6; border: 0; border-bottom: 1px solid %2;"
                "                       border-right: 1px solid %1; padding: 3px; }"
                "QStatusBar { border-top: 1px solid %2; } QStatusBar::item { border: 0; }")
            .arg(color::title.name(), color::rule.name(), color::selection.name(), color::ink.name(),
                 color::gutter.name(), color::muted.name()));
}

QFont codeFont() {
    auto font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

QLabel* mutedLabel(const QString& text) {
    auto* label = plainLabel(text);
    label->setStyleSheet("color: " + color::muted.name());
    return label;
}

QToolButton* toolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(!action->icon().isNull());
    return button;
}

QAction* addLocalAction(QWidget* owner, const QIcon& icon, const QString& title, const QKeySequence& key) {
    auto* action = owner->addAction(icon, title, key);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

QTableView* makeTable(QAbstractItemModel* model, const QString& hint) {
    auto* table = new HintedView<QTableView>(hint);
    setUp(table, table->horizontalHeader(), model);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->horizontalHeader()->setStretchLastSection(true);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(1);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 6);
    return table;
}

QTreeView* makeTree(QAbstractItemModel* model, const QString& hint) {
    auto* tree = new HintedView<QTreeView>(hint);
    setUp(tree, tree->header(), model);
    tree->setUniformRowHeights(true);
    tree->setIndentation(14);
    tree->setStyleSheet("QTreeView::item { padding: 2px 0; }");
    return tree;
}

void fillDock(QDockWidget* dock, QWidget* view, const QList<QWidget*>& controls) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    if (!controls.isEmpty()) {
        auto* row = new QHBoxLayout;
        row->setContentsMargins(4, 4, 4, 4);
        row->setSpacing(4);
        for (auto* control : controls) {
            row->addWidget(control, control == controls.front() ? 1 : 0);
        }
        column->addLayout(row);
    }
    column->addWidget(view, 1);
    content->setFocusProxy(controls.isEmpty() ? view : controls.front());
    dock->setWidget(content);
}

} // namespace rankdbg::gui
