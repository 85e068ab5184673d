#include "syntax/designator_at.hpp"

#include "base/text.hpp"

namespace rankdbg::syntax {
namespace {

constexpr auto nowhere = std::string_view::npos;

class DesignatorReader {
public:
    DesignatorReader(std::string_view text, bool fortran) : text_(text), fortran_(fortran) {}

    [[nodiscard]] std::size_t startOfName(std::size_t end) const {
        while (end > 0 && isNameChar(text_[end - 1])) {
            --end;
        }
        return end;
    }

    [[nodiscard]] std::size_t endOfName(std::size_t at) const {
        while (at < text_.size() && isNameChar(text_[at])) {
            ++at;
        }
        return at;
    }

    // Where the %, dot, arrow or :: before a name starts.
    [[nodiscard]] std::size_t selectorBefore(std::size_t name) const {
        const auto before = text_.substr(0, skipBack(name));
        const std::size_t length = fortran_ ? (before.ends_with('%') ? 1 : 0)
                                   : before.ends_with("->") || before.ends_with("::") ? 2
                                   : before.ends_with('.')                            ? 1
                                                                                      : 0;
        return length == 0 ? nowhere : before.size() - length;
    }

    // Where the name starts that ends, with any subscripts, before this place.
    [[nodiscard]] std::size_t partBefore(std::size_t end) const {
        for (end = skipBack(end); end > 0 && isClosing(text_[end - 1]); end = skipBack(end)) {
            int depth = 0;
            do {
                --end;
                depth += isClosing(text_[end]) ? 1 : isOpening(text_[end]) ? -1 : 0;
            } while (depth > 0 && end > 0);
        }
        const auto start = startOfName(end);
        const auto name = text_.substr(start, end - start);
        return name.empty() || isDigit(name.front()) || (!fortran_ && name == "return") ? nowhere : start;
    }

    [[nodiscard]] std::size_t endOfSubscripts(std::size_t end) const {
        int depth = 0;
        for (auto at = end;
             at < text_.size() && (depth > 0 || text_[at] == (fortran_ ? '(' : '[') || text_[at] == ' ');
             ++at) {
            depth += isOpening(text_[at]) ? 1 : isClosing(text_[at]) ? -1 : 0;
            end = depth == 0 && isClosing(text_[at]) ? at + 1 : end;
        }
        return end;
    }

    // On one line, and without the blanks around a selector.
    [[nodiscard]] std::string tidy(std::size_t from, std::size_t to) const {
        std::string plain;
        int depth = 0;
        for (const char c : text_.substr(from, to - from)) {
            depth += isOpening(c) ? 1 : isClosing(c) ? -1 : 0;
            if (!isBlank(c)) {
                plain += c;
            } else if (depth > 0 && !plain.ends_with(' ')) {
                plain += ' ';
            }
        }
        return plain;
    }

private:
    static bool isOpening(char c) { return c == '(' || c == '['; }
    static bool isClosing(char c) { return c == ')' || c == ']'; }
    [[nodiscard]] bool isBlank(char c) const {
        return c == ' ' || c == '\t' || c == '\n' || (fortran_ && c == '&');
    }

    // A line's end is passed only where the statement goes on: the line before may be a comment.
    [[nodiscard]] std::size_t skipBack(std::size_t end) const {
        auto at = end;
        while (at > 0 && isBlank(text_[at - 1])) {
            --at;
        }
        const auto passed = text_.substr(at, end - at);
        const bool goesOn =
            fortran_ ? passed.find('&') != nowhere : end < text_.size() && !isNameChar(text_[end]);
        return passed.find('\n') == nowhere || goesOn ? at : end;
    }

    std::string_view text_;
    bool fortran_;
};

} // namespace

std::optional<Designator> designatorAt(std::string_view text, std::size_t place, bool fortran) {
    const DesignatorReader reader(text, fortran);
    const auto end = reader.endOfName(std::min(place, text.size()));
    const auto name = reader.startOfName(end);
    if (name == end || isDigit(text[name])) {
        return std::nullopt;
    }
    Designator found{.name = std::string(text.substr(name, end - name))};
    auto start = name;
    for (auto selector = reader.selectorBefore(start); selector != nowhere;
         selector = reader.selectorBefore(start)) {
        found.member = found.member || (start == name && text[selector] != ':');
        const auto part = reader.partBefore(selector);
        if (part == nowhere) {
            found.rooted = text[selector] == ':';
            break;
        }
        start = part;
    }
    found.whole = reader.tidy(start, end);
    found.element = reader.tidy(start, reader.endOfSubscripts(end));
    return found;
}

} // namespace rankdbg::syntax
