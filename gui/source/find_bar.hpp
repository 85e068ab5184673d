// Finds text in the editor in front as it is typed, or goes to the line typed as ":41".
#pragma once

#include <QWidget>
#include <functional>

class QAction;
class QLabel;
class QLineEdit;

namespace rankdbg::gui {

class SourceEditor;

// The two switches of a search, which Alt+C and Alt+W turn while `owner` has the keyboard.
std::pair<QAction*, QAction*> addSearchOptions(QWidget* owner, const char* caseName, const char* wordsName);

class FindBar : public QWidget {
public:
    // `editor` gives null while no file is open.
    explicit FindBar(std::function<SourceEditor*()> editor);

    void begin(const QString& typed);
    void findNext(bool forward);
    // Another file has come to the front.
    void recount();

private:
    enum class Move { None, FromHere, Next, Previous };

    void find(Move move);

    std::function<SourceEditor*()> editor_;
    QLineEdit* field_;
    QLabel* outcome_;
    std::pair<QAction*, QAction*> options_;
};

} // namespace rankdbg::gui
