#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fmt/core.h>

namespace rankdbg {
namespace {

constexpr std::string_view blanks = " \t\r\n";

// Swapping two neighbours counts as one edit: it is the commonest typing slip.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

} // namespace

std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const auto end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::vector<std::string_view> splitOutside(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote != 0) {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(' || c == '[' || c == '{') {
            ++depth;
        } else if (c == ')' || c == ']' || c == '}') {
            --depth;
        } else if (at > 0 && at + 2 < text.size() && text.substr(at, 2) == "::" && isNameChar(text[at - 1]) &&
                   !isDigit(trim(text.substr(start)).front()) && isNameChar(text[at + 2]) &&
                   !isDigit(text[at + 2])) {
            ++at; // m::n, where 1::2 is a section
        } else if (c == separator && depth == 0) {
            parts.push_back(trim(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    if (!trim(text).empty()) {
        parts.push_back(trim(text.substr(start)));
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const auto& part : parts) {
        text += &part == parts.data() ? "" : separator;
        text += part;
    }
    return text;
}

std::pair<std::string_view, std::string_view> splitWord(std::string_view text) {
    text = trim(text);
    const auto end = std::min(text.find_first_of(blanks), text.size());
    return {text.substr(0, end), trim(text.substr(end))};
}

std::string toLower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    return lower;
}

std::string withCommas(std::int64_t number) {
    auto text = std::to_string(number);
    for (auto at = text.size(); at > (number < 0 ? 4U : 3U); at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

std::string formatBytes(std::int64_t bytes) {
    constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    constexpr std::int64_t leastRounded = 100'000;
    if (std::abs(bytes) < leastRounded) {
        return withCommas(bytes) + (bytes == 1 ? " byte" : " bytes");
    }
    auto amount = static_cast<double>(bytes) / 1024;
    const auto* unit = units.begin();
    for (; std::abs(amount) >= 999.5; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.3g} {}", amount, *unit);
}

std::string_view baseName(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::optional<int> parseInt(std::string_view text, int base) {
    int number = 0;
    const auto* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number, base);
    if (error != std::errc{} || stop != end) {
        return std::nullopt;
    }
    return number;
}

std::string suggest(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t longestName = 100;
    if (word.size() > longestName) {
        return {};
    }
    std::size_t best = word.size() <= 4 ? 2 : 3;
    std::string nearest;
    for (const auto& candidate : candidates) {
        const auto distance = editDistance(toLower(word), toLower(candidate));
        if (distance < best && distance < word.size() && candidate != word) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest.empty() ? nearest : " Did you mean \"" + nearest + "\"?";
}

std::string shellQuote(std::string_view word) {
    const auto plain = [](char c) {
        return isNameChar(c) || std::string_view("-./:,+@").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char c : word) {
        quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return quoted + "'";
}

std::string shellJoin(const std::vector<std::string>& words) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const auto& word : words) {
        quoted.push_back(shellQuote(word));
    }
    return join(quoted, " ");
}

} // namespace rankdbg
