// Splits an expression into tokens. It never fails: what it cannot read becomes an Invalid token.
#pragma once

#include "syntax/expression.hpp"

namespace rankdbg::syntax {

enum class TokenKind { Integer, Real, String, Logical, Name, Dollar, Sign, Invalid, End };

struct Token {
    TokenKind kind = TokenKind::End;
    std::string text;      // as in Expression; for an Invalid one, what is wrong with it
    std::string qualifier; // a Fortran literal's kind
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool is(std::string_view sign) const { return kind == TokenKind::Sign && text == sign; }
};

// The last one is End.
std::vector<Token> tokensOf(std::string_view text, Language language);

} // namespace rankdbg::syntax
