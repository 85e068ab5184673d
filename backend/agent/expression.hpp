// Reading users' expressions as text, before GDB sees them, and GDB's values afterwards.
#pragma once

#include "model/ids.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace rankdbg::agent {

struct RankFacts {
    Rank rank;
    int size = 1;
    std::string host;
    int pid = 0;
};

// Replaces $rank, $size and $host with literals: convenience variables belong to a GDB, not to a rank.
// `$host == "name"` becomes true or false here, since C would compare two addresses.
std::string substituteFacts(std::string_view expression, const RankFacts& facts, bool fortran);

// Whether the expression names nothing of the program, so that its value never changes.
bool isConstant(std::string_view expression);

// The length of the token at the start: a quoted string, a word, or one other character.
std::size_t tokenLength(std::string_view text);
std::size_t skipBlanks(std::string_view text, std::size_t at);
// If the text starts with ` == "abc"` or its negation, removes that and gives whether it holds for the
// string. Trailing blanks do not count, as in Fortran.
std::optional<bool> takeComparison(std::string_view& text, std::string_view string);

// Whether GDB left out part of this value.
bool isCut(std::string_view value);

} // namespace rankdbg::agent
