#include "gui/look/widgets.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/number_text.hpp"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDockWidget>
#include <QFileDialog>
#include <QFontDatabase>
#include <QHeaderView>
#include <QInputDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

class FittingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& given,
               const QModelIndex& index) const override {
        auto option = given;
        initStyleOption(&option, index);
        const auto* style = option.widget->style();
        const int margin = style->pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, option.widget) + 1;
        const int room =
            style->subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget).width() - 2 * margin;
        option.text = fitted(option.text, [&](const QString& text) {
            return option.fontMetrics.horizontalAdvance(text) <= room;
        });
        option.textElideMode = Qt::ElideNone;
        style->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
    }
};

template <class View>
class HintedView : public View {
public:
    explicit HintedView(const QString& hint) { this->setProperty("hint", hint); }

protected:
    void paintEvent(QPaintEvent* paint) override {
        View::paintEvent(paint);
        if (this->model()->rowCount() == 0) {
            QPainter painter(this->viewport());
            paintHint(painter, this->viewport()->rect(), this->property("hint").toString());
        }
    }

    // A table's rows keep the room that they have around their text.
    void changeEvent(QEvent* change) override {
        View::changeEvent(change);
        if constexpr (std::is_same_v<View, QTableView>) {
            if (const int height = this->fontMetrics().height(); change->type() == QEvent::FontChange) {
                auto* rows = this->verticalHeader();
                rows->setDefaultSectionSize(rows->defaultSectionSize() + height -
                                            std::exchange(textHeight_, height));
            }
        }
    }

private:
    int textHeight_ = this->fontMetrics().height();
};

void copySelection(const QAbstractItemView* view) {
    auto cells = view->selectionModel()->selectedIndexes();
    std::sort(cells.begin(), cells.end());
    QString copied;
    for (qsizetype at = 0; at < cells.size(); ++at) {
        if (at > 0) {
            copied += cells[at].row() == cells[at - 1].row() ? '\t' : '\n';
        }
        const auto exact = cells[at].data(Qt::UserRole); // where the cell shows a value rounded
        copied += (exact.isValid() ? exact : cells[at].data()).toString();
    }
    QApplication::clipboard()->setText(copied);
}

void setUp(QAbstractItemView* view, QHeaderView* header, QAbstractItemModel* model) {
    constexpr int rowsMeasured = 100;
    view->setModel(model);
    view->setItemDelegate(new FittingDelegate(view));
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

QFont codeFont() {
    auto font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

void useCodeFont(QWidget* widget) {
    widget->setProperty("code", true);
    widget->setFont(codeFont());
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
    setTone(label, "muted");
    return label;
}

void setTone(QWidget* widget, const char* tone) {
    if (widget->property("tone").toString() != tone) {
        widget->setProperty("tone", QString(tone));
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

void setHint(QAbstractItemView* view, const QString& hint) {
    view->setProperty("hint", hint);
    view->viewport()->update();
}

void paintHint(QPainter& painter, const QRect& area, const QString& hint) {
    painter.setPen(color::muted);
    painter.setFont(QApplication::font());
    painter.drawText(area.adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, hint);
}

QAction* addToggle(QWidget* owner, const QIcon& icon, const QString& title, const char* name) {
    auto* action = named(addLocalAction(owner, icon, title), name);
    action->setCheckable(true);
    action->setIconVisibleInMenu(false);
    return action;
}

void askForFile(QWidget* parent, const FileQuestion& question,
                const std::function<void(const QString&)>& chosen) {
    if (!question.host.isEmpty()) { // its folders cannot be browsed from here
        auto* dialog = named(new QInputDialog(parent), "fileQuestion");
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(question.title);
        dialog->setLabelText("<p>The path on " + question.host.toHtmlEscaped() + ":</p>");
        dialog->setTextValue(question.suggestion);
        dialog->resize(560, dialog->height());
        QObject::connect(dialog, &QInputDialog::textValueSelected, parent, chosen);
        dialog->open();
        return;
    }
    auto* dialog =
        named(new QFileDialog(parent, question.title, question.suggestion, question.filter), "fileQuestion");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(question.toSave ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->setFileMode(question.toSave ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    dialog->setDefaultSuffix(question.toSave ? QFileInfo(question.suggestion).suffix() : QString());
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

QToolButton* toolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName());
    button->setFocusPolicy(Qt::TabFocus);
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

QToolButton* menuButton(const QIcon& icon, const QString& title, QMenu* menu) {
    auto* button = new QToolButton;
    button->setIcon(icon);
    button->setText(title);
    button->setToolButtonStyle(icon.isNull() ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, menu,
                     [menu, button] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QLineEdit* filterField(const QString& hint, QAbstractItemView* view) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(hint);
    field->setClearButtonEnabled(true);
    for (const auto key : {Qt::Key_Down, Qt::Key_Up}) {
        QObject::connect(addLocalAction(field, {}, {}, key), &QAction::triggered, view, [view, key] {
            QKeyEvent press(QEvent::KeyPress, key, Qt::NoModifier);
            QApplication::sendEvent(view, &press);
        });
    }
    return field;
}

void onChosen(QAbstractItemView* view, const std::function<void(const QModelIndex&)>& act) {
    QObject::connect(view, &QAbstractItemView::clicked, view, act);
    QObject::connect(view, &QAbstractItemView::activated, view, act);
}

QWidget* controlRow(const QList<QWidget*>& controls) {
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins(4, 3, 4, 3);
    row->setSpacing(3);
    bool stretched = false;
    for (auto* control : controls) {
        const bool grows = !stretched && !control->inherits("QLabel");
        row->addWidget(control, grows ? 1 : 0);
        stretched = stretched || grows;
        if (grows) {
            widget->setFocusProxy(control);
        }
    }
    return widget;
}

QWidget* stacked(const QList<QWidget*>& parts, QWidget* growing) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    for (auto* part : parts) {
        column->addWidget(part, part == growing ? 1 : 0);
    }
    widget->setFocusProxy(growing);
    return widget;
}

void fillDock(QDockWidget* dock, QWidget* view, const QList<QWidget*>& controls) {
    auto* row = controls.isEmpty() ? nullptr : controlRow(controls);
    dock->setWidget(row != nullptr ? stacked({row, view}, view) : stacked({view}, view));
    dock->widget()->setFocusProxy(row != nullptr ? row : view);
}

bool inView(const QWidget* widget) {
    // Qt moves such a dock out of the window. visibleRegion would be empty under opaque children too.
    const auto* window = widget->window();
    return widget->isVisible() &&
           window->rect().intersects(QRect(widget->mapTo(window, QPoint()), widget->size()));
}

} // namespace rankdbg::gui
