// The two small languages of a scheduler's description: patterns and {placeholders}.
#pragma once

#include "base/result.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::launcher {

using Words = std::vector<std::string>;
using Values = std::map<std::string, std::string>;

// A POSIX extended regular expression, as for `grep -E`: ^ and $ hold at each line. An empty one never
// matches. Not std::regex, which recurses once a character and overflows the stack on long lines.
struct Pattern {
    std::string source;

    [[nodiscard]] Result<> check() const;
    [[nodiscard]] bool matches(const std::string& text) const;
    // What a match captures is its last group that took part, or all of it if there is none, trimmed.
    [[nodiscard]] std::optional<std::string> first(const std::string& text) const;
    [[nodiscard]] Words all(const std::string& text) const;
    // This pattern, with each placeholder replaced by an expression that matches only its value.
    [[nodiscard]] Pattern with(const Values& values) const;
};

// The names in braces. Other braces, as in "a{2}" or "${HOME}", are plain text.
Words placeholdersIn(const std::string& text);
// Replaces the placeholders in one pass, so that braces in a value stay text.
std::string expand(const std::string& text, const Values& values);
Words expand(const Words& words, const Values& values);

} // namespace rankdbg::launcher
