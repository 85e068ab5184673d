#include "gui/look/theme.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>
#include <clocale>

namespace rankdbg::gui {
namespace {

bool desktopIsDark = false;
double desktopFontSize = 0;

// Fusion, with our icons in place of its dated ones.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_DockWidget_ButtonsHaveFrame ||
            hint == SH_EtchDisabledText || hint == SH_ItemView_ActivateItemOnSingleClick) {
            return 0;
        }
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }

    // Fusion's outline is darker than the window, which in the dark theme is no outline.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && color::isDark) {
            painter->save();
            painter->setPen(option->state.testFlag(State_Enabled) ? color::muted : color::rule);
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }

    QIcon standardIcon(StandardPixmap wanted, const QStyleOption* option,
                       const QWidget* widget) const override {
        if (wanted == SP_TitleBarCloseButton || wanted == SP_TitleBarNormalButton ||
            wanted == SP_LineEditClearButton) {
            return icon(wanted == SP_TitleBarNormalButton ? Glyph::Float : Glyph::Close);
        }
        return QProxyStyle::standardIcon(wanted, option, widget);
    }
};

QPalette palette() {
    QPalette palette(color::isDark ? color::title : color::window, color::window);
    palette.setColor(QPalette::Base, color::paper);
    palette.setColor(QPalette::AlternateBase, color::gutter);
    palette.setColor(QPalette::Disabled, QPalette::Base, color::window);
    palette.setColor(QPalette::Highlight, color::accent);
    palette.setColor(QPalette::HighlightedText, color::paper);
    palette.setColor(QPalette::ToolTipBase, color::paper);
    for (const auto role :
         {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, color::ink);
        palette.setColor(QPalette::Disabled, role, color::stale);
    }
    palette.setColor(QPalette::PlaceholderText, color::stale);
    return palette;
}

QString styleSheet() {
    QString sheet = R"(
        QDockWidget::title { background: @title; padding: 4px 6px; }
        QMainWindow::separator, QSplitter::handle { background: @rule; width: 2px; height: 2px; }
        QToolBar { background: @window; border: 0; border-bottom: 1px solid @rule; padding: 2px; spacing: 1px; }
        QToolButton:checked { background: @selection; border: 1px solid @accent; border-radius: 3px; padding: 2px; }
        QTableView, QTreeView, QListView { selection-background-color: @selection; selection-color: @ink; }
        QTableView { gridline-color: @title; }
        QHeaderView, QTableCornerButton::section { background: @gutter; border: 0; }
        QHeaderView::section { background: @gutter; color: @muted; border: 0; border-bottom: 1px solid @rule;
                               border-right: 1px solid @title; padding: 3px; }
        QTabBar { background: @title; qproperty-drawBase: 0; }
        QTabBar::tab { background: @title; color: @muted; padding: 4px 10px 2px; border-bottom: 2px solid @title; }
        QTabBar::tab:hover { color: @ink; }
        QTabBar::tab:selected { background: @paper; color: @ink; border-bottom-color: @accent; }
        QTabBar::tab:selected:focus { background: @selection; }
        QStatusBar { border-top: 1px solid @rule; }
        QStatusBar::item { border: 0; }
        QLabel[tone="muted"] { color: @muted; }
        QLabel[tone="danger"] { color: @danger; }
        QLineEdit { border: 1px solid @edge; border-radius: 2px; padding: 2px 1px; }
        QLineEdit:focus { border-color: @accent; }
        QComboBox QLineEdit, QAbstractSpinBox QLineEdit, QTreeView QLineEdit { border: 0; padding: 0; }
        QLineEdit[tone="wrong"], QComboBox[tone="wrong"] { background: @errorPaper; }
        QLineEdit[tone="narrowed"], QComboBox[tone="narrowed"] { background: @warningPaper; }
        QFrame[tone="code"] { background: @gutter; border: 1px solid @rule; }
        QFrame[tone="popup"] { background: @paper; border: 1px solid @muted; }
        QFrame[tone="info"] { background: @infoPaper; }
        QFrame[tone="warning"] { background: @warningPaper; }
        QFrame[tone="error"] { background: @errorPaper; }
        QFrame[tone="clear"], QFrame[tone="clear"] > QWidget { background: transparent; }
        QPushButton[tone="primary"]:enabled { background: @accent; color: @paper; font-weight: bold;
                                              border: 1px solid @accent; border-radius: 3px; padding: 5px 22px; }
        QPushButton[tone="primary"]:focus { border-color: @ink; }
        QPushButton[tone="primary"]:disabled { background: @title; font-weight: bold; border: 1px solid @rule;
                                               border-radius: 3px; padding: 5px 22px; })";
    for (const auto& [name, value] : {std::pair{"@title", color::title},
                                      {"@rule", color::rule},
                                      {"@edge", color::mix(color::rule, color::stale, 0.4)},
                                      {"@window", color::window},
                                      {"@selection", color::selection},
                                      {"@accent", color::accent},
                                      {"@ink", color::ink},
                                      {"@gutter", color::gutter},
                                      {"@muted", color::muted},
                                      {"@paper", color::paper},
                                      {"@danger", color::danger},
                                      {"@errorPaper", color::errorPaper},
                                      {"@warningPaper", color::warningPaper},
                                      {"@infoPaper", color::infoPaper}}) {
        sheet.replace(name, value.name());
    }
    return sheet;
}

void applyTheme(const QString& theme) {
    color::useDark(theme == "dark" || (theme != "light" && desktopIsDark));
    qApp->setStyleSheet({}); // under a style sheet, widgets keep the palette that they had
    auto font = QApplication::font();
    font.setPointSizeF(desktopFontSize + QSettings().value("window/fontStep").toInt());
    const bool resized = font != QApplication::font();
    if (resized) {
        QApplication::setFont(font);
    }
    QApplication::setPalette(palette());
    QToolTip::setPalette(palette());
    qApp->setStyleSheet(styleSheet());
    // Last, since a style sheet gives widgets the fonts that they had.
    for (auto* widget : resized ? QApplication::allWidgets() : QWidgetList()) {
        if (widget->property("code").toBool()) {
            widget->setFont(codeFont());
        }
    }
}

} // namespace

void applyStyle() {
    // Qt takes the user's locale, in which strtod may not know GDB's decimal point.
    (void)std::setlocale(LC_NUMERIC, "C");
    if (desktopFontSize == 0) { // later, the palette and the font are our own
        desktopIsDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
        desktopFontSize = QFontInfo(QApplication::font()).pointSizeF();
    }
    QApplication::setStyle(new Style);
    applyTheme(chosenTheme());
    QApplication::setWindowIcon(icon(Glyph::Application));
}

QString chosenTheme() {
    return QSettings().value("window/theme", "system").toString();
}

void chooseTheme(const QString& theme) {
    QSettings().setValue("window/theme", theme);
    applyTheme(theme);
}

void changeFontSize(int points) {
    constexpr int smallest = -3;
    constexpr int largest = 15;
    QSettings settings;
    const int step =
        points == 0 ? 0 : std::clamp(settings.value("window/fontStep").toInt() + points, smallest, largest);
    settings.setValue("window/fontStep", step);
    applyTheme(chosenTheme());
}

} // namespace rankdbg::gui
