#include "cli/console.hpp"

#include "io/streams.hpp"

namespace rankdbg::cli {
namespace {

constexpr std::string_view eraseLine = "\r\033[K";

} // namespace

std::string inert(std::string_view text) {
    std::string shown;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '\r' && text.substr(i).starts_with("\r\n")) {
            continue;
        }
        if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F) {
            shown += '^';
            shown += static_cast<char>(byte ^ 0x40U);
        } else {
            shown += text[i];
        }
    }
    return shown;
}

void Console::put(std::string_view bytes, Stream stream) {
    const bool written = io::writeAll(stream == Stream::Stdout ? STDOUT_FILENO : STDERR_FILENO, bytes);
    broken_ = broken_ || (!written && stream == Stream::Stdout);
}

void Console::endLine() {
    if (std::exchange(transient_, false) || redraw_) {
        put(eraseLine);
    }
    if (const auto open = std::exchange(openLine_, std::nullopt)) {
        put("\n", open->second);
    }
}

void Console::write(std::string_view text, Stream stream) {
    if (text.empty()) {
        return;
    }
    endLine();
    put(inert(text) + (text.ends_with('\n') ? "" : "\n"), stream);
    if (redraw_) {
        redraw_();
    }
}

void Console::writeLabelled(const std::string& label, std::string_view text, Stream stream) {
    bool lineStart = openLine_ != std::pair{label, stream};
    if (lineStart) {
        endLine();
    }
    std::string labelled;
    for (const char c : inert(text)) {
        labelled += lineStart ? label : "";
        labelled += c;
        lineStart = c == '\n';
    }
    openLine_.reset();
    if (!lineStart && redraw_) {
        labelled += '\n';
    } else if (!lineStart) {
        openLine_ = {label, stream};
    }
    put(labelled, stream);
    if (redraw_) {
        redraw_();
    }
}

void Console::writeTransient(std::string_view line) {
    if (::isatty(STDOUT_FILENO) == 0 || redraw_) {
        write(line);
        return;
    }
    endLine();
    put(line);
    transient_ = true;
}

} // namespace rankdbg::cli
