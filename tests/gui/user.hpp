// Somebody at the real window: reads what it shows, and acts only by clicks and keys.
#pragma once

#include "gui/window/main_window.hpp"

#include <QTest>
#include <functional>

// Waits for something to come true in the window of the test's `user`, and describes it if it never does.
#define AWAIT(condition)                                                                                     \
    QVERIFY2(waitUntil([&] { return condition; }), qPrintable(#condition + user.describe()))

namespace rankdbg::gui {

class SourceEditor;

inline const std::string rankdbgProgram = RANKDBG_BIN_DIR "/rankdbg";
inline const std::string exampleProgram = RANKDBG_BIN_DIR "/rankdbg-example";

[[nodiscard]] bool waitUntil(const std::function<bool()>& condition);
// The line that has the comment "mark: NAME", in a file that is named from the example's folder.
int lineOf(const QString& file, const QString& mark);
// "heat.f90:33"
QString placeOf(const QString& file, const QString& mark);
Result<Launch> parseLaunch(const Words& arguments);
void writeScript(const QString& path, const std::string& body);
bool showsColor(QWidget* widget, const QColor& wanted);

class User {
public:
    // Opens the window as rankdbg-gui does with these arguments.
    explicit User(const Words& arguments = {}, const std::string& rankdbg = rankdbgProgram);
    // Forgets what the window remembered, for the next test's sake.
    ~User();

    [[nodiscard]] MainWindow& window() { return window_; }
    // The visible widget of that name, or null.
    [[nodiscard]] QWidget* find(const char* name) const;
    // What a label, field or text box says; empty if it is not visible.
    [[nodiscard]] QString read(const char* name) const;
    // A column of a table or tree, top to bottom, as far as it is expanded.
    [[nodiscard]] QStringList column(const char* view, int column) const;
    // The legend of the map: "Stopped 0-2; Breakpoint 3".
    [[nodiscard]] QString legend() const;
    // The second cell of the row that has that name.
    [[nodiscard]] QString valueIn(const char* view, const QString& name) const;
    [[nodiscard]] QString local(const QString& name) const { return valueIn("locals", name); }
    [[nodiscard]] SourceEditor* editor() const;
    // The ranks that the margin shows on a marked line, if that file is in front.
    [[nodiscard]] QString ranksAt(const QString& file, const QString& mark) const;
    // The same for the line that the window has brought to the front.
    [[nodiscard]] QString ranksAtCursor() const;
    [[nodiscard]] bool showsSource(const QString& file) const;
    [[nodiscard]] QString describe() const;

    // Saves docs/images/NAME.png if tools/screenshots asks for that.
    void photograph(const QString& name);

    void click(const char* name) const;
    void clickTool(const QString& title) const;
    void clickCell(const char* view, int row, int column, Qt::KeyboardModifiers modifiers = {}) const;
    void dragOverRanks(int from, int to, Qt::KeyboardModifiers modifiers = {}) const;
    void clickRank(int rank, Qt::KeyboardModifiers modifiers = {}) const {
        dragOverRanks(rank, rank, modifiers);
    }
    void clickTab(const QString& title) const;
    // Drags it off its bar.
    void pullTab(const QString& title) const;
    // In the menu that is open, or else in the named one of the menu bar.
    void chooseInMenu(const QString& title, const QString& inBar = {}) const;
    void chooseInCellMenu(const char* view, int row, int column, const QString& title) const;
    // Answers the file dialog.
    void chooseFile(const QString& path) const;
    void clickMargin(int line) const;
    // Both go to the first place where the line has that text.
    void clickText(int line, const QString& part, Qt::KeyboardModifiers modifiers = {}) const;
    void hover(int line, const QString& part) const;
    // Opens the row of a tree that has that name.
    void expand(const char* view, const QString& name);
    // Types a new value for that row.
    void change(const char* view, const QString& name, const QString& value);
    void chooseInLineMenu(int line, const QString& title) const;
    // Replaces a field's text.
    void type(const char* name, const QString& text) const;
    // The same, and then Return.
    void enter(const char* name, const QString& text) const;
    // Presses a key in the main window, or in the named widget.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, const char* name = nullptr);

private:
    [[nodiscard]] QWidget& need(const char* name) const;
    // Its bar, and its middle there.
    [[nodiscard]] std::pair<QWidget*, QPoint> needTab(const QString& title) const;
    [[nodiscard]] QPoint scrollTo(int line) const;
    [[nodiscard]] QPoint scrollTo(int line, const QString& part) const;

    MainWindow window_;
};

} // namespace rankdbg::gui
