// Parsers and copies that recurse need a bound on nesting, or deep input overflows the stack.
#pragma once

#include <string_view>

namespace rankdbg {

// The greatest depth of brackets outside double quotes.
inline int nestingOf(std::string_view text) {
    int depth = 0;
    int deepest = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quoted || c == '"') {
            at += c == '\\' ? 1 : 0;
            quoted = quoted != (c == '"');
        } else if (c == '(' || c == '[' || c == '{') {
            deepest = ++depth > deepest ? depth : deepest;
        } else if ((c == ')' || c == ']' || c == '}') && depth > 0) {
            --depth;
        }
    }
    return deepest;
}

} // namespace rankdbg
