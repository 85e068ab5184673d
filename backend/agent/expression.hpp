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
};

// Replaces $rank, $size and $host with literals: convenience variables belong to a GDB, not to a rank.
// `$host == "name"` becomes true or false here, since C would compare two addresses.
std::string substituteFacts(std::string_view expression, const RankFacts& facts, bool fortran);

// Whether the expression names nothing of the program, so that its value never changes.
bool isConstant(std::string_view expression);

// A Fortran name that GDB's parser takes for one of its keywords, such as `rank` or `size`.
struct KeywordUse {
    std::size_t at = 0;
    std::size_t length = 0;
    std::optional<std::size_t> ownerAt; // for a component: where the `a(i)` of `a(i)%size` starts
    bool called = false;                // a parenthesis follows, so it may mean the intrinsic after all
};
std::optional<KeywordUse> findKeyword(std::string_view expression, std::size_t from);

// Whether GDB left out part of this value.
bool isCut(std::string_view value);

} // namespace rankdbg::agent
