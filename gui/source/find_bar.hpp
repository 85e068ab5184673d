// Finds text in the editor in front as it is typed, or goes to the line typed as ":41".
#pragma once

#include <QWidget>
#include <functional>

class QLabel;
class QLineEdit;

namespace rankdbg::gui {

class SourceEditor;

class FindBar : public QWidget {
public:
    // `editor` gives null while no file is open.
    explicit FindBar(std::function<SourceEditor*()> editor);

    void begin(const QString& typed);
    void findNext(bool forward);

private:
    void find(bool forward, bool pastSelection);

    std::function<SourceEditor*()> editor_;
    QLineEdit* field_;
    QLabel* outcome_;
};

} // namespace rankdbg::gui
