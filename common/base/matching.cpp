#include "base/matching.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg {
namespace {

constexpr bool isCapital(char c) {
    return c >= 'A' && c <= 'Z';
}

constexpr bool sameLetter(char one, char other) {
    return (isCapital(one) ? one - 'A' + 'a' : one) == (isCapital(other) ? other - 'A' + 'a' : other);
}

bool startsWord(std::string_view name, std::size_t at) {
    return at == 0 || name[at - 1] == '_' || !isNameChar(name[at - 1]) ||
           (isCapital(name[at]) && !isCapital(name[at - 1]));
}

// With `byWords`, a letter that does not follow the last one must begin a word.
std::optional<int> jumpsFor(std::string_view typed, std::string_view name, bool byWords) {
    int jumps = 0;
    std::size_t next = 0;
    for (const char letter : typed) {
        auto at = next;
        while (letter != ' ' && at < name.size() &&
               !(sameLetter(letter, name[at]) && (!byWords || at == next || startsWord(name, at)))) {
            ++at;
        }
        if (letter != ' ' && at == name.size()) {
            return std::nullopt;
        }
        jumps += at == next ? 0 : 1;
        next = at + (letter == ' ' ? 0 : 1);
    }
    return jumps;
}

} // namespace

std::optional<int> looseCost(std::string_view typed, std::string_view name) {
    constexpr int tier = 1000;
    const auto anyhow = jumpsFor(typed, name, false);
    if (!anyhow) {
        return std::nullopt;
    }
    const auto length = static_cast<int>(std::min<std::size_t>(name.size(), tier - 1));
    if (const auto part = std::ranges::search(name, typed, sameLetter); !part.empty() || typed.empty()) {
        const auto at = static_cast<std::size_t>(part.begin() - name.begin());
        return (at == 0 ? 0 : startsWord(name, at) ? 1 : 2) * tier + length;
    }
    const auto byWords = jumpsFor(typed, name, true);
    return (byWords ? 3 + *byWords : 20 + *anyhow) * tier + length;
}

std::size_t findWholeWord(std::string_view text, std::string_view word, std::size_t from) {
    auto at = text.find(word, from);
    while (at != std::string_view::npos &&
           ((at > 0 && isNameChar(text[at - 1])) ||
            (at + word.size() < text.size() && isNameChar(text[at + word.size()])))) {
        at = text.find(word, at + 1);
    }
    return at;
}

} // namespace rankdbg
