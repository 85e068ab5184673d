// Finding what a user has typed: loosely among names, and exactly in text.
#pragma once

#include <optional>
#include <string_view>

namespace rankdbg {

// Nothing unless the name has all the typed letters in their order, in any case. A lower cost is a likelier
// match: the whole name, its start, a part of it, and then letters that begin its words or follow each other.
std::optional<int> looseCost(std::string_view typed, std::string_view name);
// The first place from `from` on where the word stands between characters that are no part of a name.
std::size_t findWholeWord(std::string_view text, std::string_view word, std::size_t from = 0);

} // namespace rankdbg
