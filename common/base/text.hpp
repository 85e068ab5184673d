// Small string helpers that every layer shares.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rankdbg {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isNameChar(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Some editors put that mark at the start of a file.
std::string_view withoutByteOrderMark(std::string_view text);
std::string_view trim(std::string_view text);
// Empty text has no parts; "a," has two.
std::vector<std::string_view> split(std::string_view text, char separator);
// The trimmed parts between those separators that are in no brackets or quotes, and not half of a `::`.
std::vector<std::string_view> splitOutside(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// The first word and the trimmed rest.
std::pair<std::string_view, std::string_view> splitWord(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string toLower(std::string_view text);
// "1,280,000", and "1.22 MiB" or "80 bytes".
std::string withCommas(std::int64_t number);
std::string formatBytes(std::int64_t bytes);
std::string_view baseName(std::string_view path);
// The whole text must be the number.
std::optional<int> parseInt(std::string_view text, int base = 10);
// " Did you mean \"x\"?" for the candidate nearest to a mistyped word, or nothing if none is near.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);
// Quotes a word so that a POSIX shell reads it back as that one word.
std::string shellQuote(std::string_view word);
std::string shellJoin(const std::vector<std::string>& words);

} // namespace rankdbg
