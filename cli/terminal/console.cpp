#include "cli/terminal/console.hpp"

#include "io/streams.hpp"

#include <cstring>

namespace rankdbg::cli {
namespace {

constexpr std::string_view eraseLine = "\r\033[K";

// Of the UTF-8 character at the start; 0 if it is none, or a control beyond ASCII.
std::size_t letterLength(std::string_view text) {
    const auto byte = [&](std::size_t at) {
        return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
    };
    const auto lead = byte(0);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xC2 ? 0
                               : lead < 0xE0 ? 2
                               : lead < 0xF0 ? 3
                               : lead < 0xF5 ? 4
                                             : 0;
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0U) != 0x80U) {
            return 0;
        }
    }
    return ((lead == 0xC2 || lead == 0xE0) && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90) ? 0
                                                                                                  : length;
}

} // namespace

std::string inert(std::string_view text) {
    std::string shown;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '\r' && text.substr(i).starts_with("\r\n")) {
            continue;
        }
        // Terminals also obey the controls from U+0080 to U+009F, and some their bare bytes.
        if (const auto length = letterLength(text.substr(i)); length != 1) {
            shown += length > 0 ? text.substr(i, length) : "\uFFFD";
            i += length > 0 ? length - 1 : 0;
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
    if (written || stream != Stream::Stdout) {
        return;
    }
    const int error = errno;
    if (error != ENOSPC && error != EDQUOT && error != EFBIG) {
        broken_ = true;
    } else if (!std::exchange(lostOutput_,
                              true)) { // room may be made, and the job's own files may be elsewhere
        io::writeAll(STDERR_FILENO,
                     std::string("rankdbg: Cannot write to standard output: ") + std::strerror(error) +
                         ". The job goes on, but what is printed is lost until there is room.\n");
    }
}

void Console::writeRaw(std::string_view bytes, Stream stream) {
    endLine(false);
    put(bytes, stream);
    openRawLine_ = bytes.ends_with('\n') ? std::nullopt : std::optional(stream);
    if (redraw_) {
        endLine();
        redraw_();
    }
}

void Console::endLine(bool rawToo) {
    if (const auto open = rawToo ? std::exchange(openRawLine_, std::nullopt) : std::nullopt) {
        put("\n", *open);
    }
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
