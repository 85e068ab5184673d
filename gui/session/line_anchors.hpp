// Knows the text of each line that has a breakpoint, and finds it again after the file was edited.
#pragma once

#include "gui/session/session.hpp"

#include <QStringList>

namespace rankdbg::gui {

// The text of a line and of its two neighbours, without their indentation.
using Anchor = QStringList;

Anchor anchorAt(const Words& lines, int line);
// The nearest of the lines that fit best, or `line` itself if none fits.
int findAnchor(const Words& lines, const Anchor& anchor, int line);

// Of FILE:LINE.
std::optional<int> lineOf(const std::string& location);

class LineAnchors : public QObject {
public:
    // From one location, FILE:LINE, to another.
    using Moves = std::map<std::string, std::string>;

    explicit LineAnchors(Session& session) : session_(&session) {}

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    void load(const QStringList& stored);
    // Those of the breakpoints that there are now.
    [[nodiscard]] QStringList stored() const;
    // Reads the lines of the breakpoints that are new. `done` is called only if there are any.
    void note(const std::function<void()>& done);
    // Reads the files again, and tells which lines have moved, or which files.
    void follow(const std::function<void(const Moves&)>& done);

private:
    struct Entry {
        std::string path;
        Anchor anchor; // empty until the file has been read
    };
    struct File {
        std::string path; // today's
        Words lines;
        bool built = false; // the program is not older than this text
    };
    using Files = std::map<std::string, File>;

    void read(Files wanted, const std::function<void(const Files&)>& done);

    Session* session_;
    std::map<std::string, Entry> entries_; // by location
};

} // namespace rankdbg::gui
