// What the two parsers share: their place among the tokens, their errors, and the limit on a tree's height.
#pragma once

#include "syntax/lexer.hpp"

#include <initializer_list>
#include <utility>

namespace rankdbg::syntax {

class TokenReader {
public:
    // Runs a parser's first rule, which must take every token.
    Result<Expression> whole(const std::function<Expression()>& rule);

protected:
    TokenReader(std::string_view text, Language language)
        : text_(text), tokens_(tokensOf(text, language)),
          highest_(language == Language::Fortran ? highestTree : deepestNesting) {}

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    [[nodiscard]] bool sees(std::initializer_list<std::string_view> signs) const;
    const Token& take();
    bool accept(std::string_view sign);
    void expect(std::string_view sign);
    [[nodiscard]] std::string textSince(std::size_t begin) const;

    // A node from `begin` to the last token taken.
    template <class... Operands>
    Expression make(Node node, std::size_t begin, std::string text, Operands... operands) {
        std::vector<Expression> all;
        (all.push_back(std::move(operands)), ...);
        return makeFrom(node, begin, std::move(text), std::move(all));
    }
    Expression makeFrom(Node node, std::size_t begin, std::string text, std::vector<Expression> operands);
    Expression leaf(Node node);
    // Every recursion of a parser goes through here.
    Expression nested(const std::function<Expression()>& rule);
    // @RANK(EXPR), where RANK is a number, a $variable or an expression in parentheses.
    Expression borrowed(const std::function<Expression()>& rule);

    // Both end the parse.
    [[noreturn]] static void refuse(const std::string& message);
    [[noreturn]] void unexpected(std::string_view wanted) const;

private:
    std::string_view text_;
    std::vector<Token> tokens_;
    int highest_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

} // namespace rankdbg::syntax
