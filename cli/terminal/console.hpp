// Standard output and error, shared between events and a prompt that the user may be typing at.
#pragma once

#include "api/answers.hpp"

#include <functional>

namespace rankdbg::cli {

class Console {
public:
    // Whole lines. They start on a line of their own.
    void write(std::string_view text, Stream stream = Stream::Stdout);
    // A rank's output, which may stop in the middle of a line and go on later.
    void writeLabelled(const std::string& label, std::string_view text, Stream stream);
    // On a terminal the next line replaces this one.
    void writeTransient(std::string_view line);
    // The bytes as they are. A line that they leave open is ended only if we have something to say.
    void writeRaw(std::string_view bytes, Stream stream);
    void endLine(bool rawToo = true);

    // While set, the prompt is erased before each write and this draws it again.
    void setRedraw(std::function<void()> redraw) { redraw_ = std::move(redraw); }
    // Whoever read standard output has gone.
    [[nodiscard]] bool broken() const { return broken_; }
    // Standard output has been out of room.
    [[nodiscard]] bool lostOutput() const { return lostOutput_; }
    void put(std::string_view bytes, Stream stream = Stream::Stdout);

private:
    std::function<void()> redraw_;
    std::optional<std::pair<std::string, Stream>> openLine_; // whose output lacks its newline
    std::optional<Stream> openRawLine_;
    bool transient_ = false;
    bool broken_ = false;
    bool lostOutput_ = false;
};

// Makes control characters visible, so that text from a program cannot drive the terminal.
std::string inert(std::string_view text);

} // namespace rankdbg::cli
