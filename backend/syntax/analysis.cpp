#include "syntax/analysis.hpp"

#include "syntax/lexer.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::syntax {
namespace {

// Where the language is not known, the two readings differ in meaning but hardly in extent.
Result<Expression> parseEither(std::string_view text) {
    // `--i` is the one text that Fortran reads as harmless and C does not.
    const bool counts =
        text.find("--") != std::string_view::npos || text.find("++") != std::string_view::npos;
    const auto first = counts ? parseC(text) : parseFortran(text);
    return first ? first : counts ? parseFortran(text) : parseC(text);
}

bool isTest(const Expression& expression) {
    constexpr auto signs =
        std::to_array<std::string_view>({".neqv.", ".eqv.", ".and.", ".not.", ".or.", "&&", "||",
                                         "==", "!=", "/=", "<=", ">=", "<", ">", "!"});
    return (expression.node == Node::Unary || expression.node == Node::Binary) &&
           std::ranges::find(signs, expression.text) != signs.end();
}

void collectOperands(const Expression& expression, std::string_view text, std::vector<std::string>& found) {
    if (isTest(expression) || expression.node == Node::Parentheses) {
        for (const auto& operand : expression.operands) {
            collectOperands(operand, text, found);
        }
        return;
    }
    const bool named = anyNode(expression, [](const Expression& part) {
        const bool literal = part.text == "true" || part.text == "false" || part.text == "nullptr";
        return (part.node == Node::Name && !literal) || part.node == Node::Dollar;
    });
    if (named && !assigns(expression) && std::ranges::find(found, expression.in(text)) == found.end()) {
        found.emplace_back(expression.in(text));
    }
}

void collectBorrowings(const Expression& expression, std::string_view text, std::vector<Borrowing>& found) {
    if (expression.node == Node::Borrowed) {
        found.push_back({expression.begin, expression.end, std::string(expression.operands[0].in(text)),
                         std::string(expression.operands[1].in(text))});
        return;
    }
    for (const auto& operand : expression.operands) {
        collectBorrowings(operand, text, found);
    }
}

} // namespace

bool anyNode(const Expression& expression, const std::function<bool(const Expression&)>& holds) {
    return holds(expression) || std::ranges::any_of(expression.operands, [&](const Expression& operand) {
               return anyNode(operand, holds);
           });
}

bool assigns(const Expression& expression) {
    return anyNode(expression, [](const Expression& part) {
        return part.node == Node::Assign || part.node == Node::Postfix ||
               (part.node == Node::Unary && (part.text == "++" || part.text == "--"));
    });
}

bool assignsIn(std::string_view text, Language language) {
    if (const auto tree = language == Language::C ? parseC(text) : parseFortran(text)) {
        return assigns(*tree);
    }
    constexpr auto signs = std::to_array<std::string_view>(
        {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
    return language == Language::C && std::ranges::any_of(tokensOf(text, language), [&](const Token& token) {
               return token.kind == TokenKind::Sign && std::ranges::find(signs, token.text) != signs.end();
           });
}

bool alwaysAssigns(std::string_view text) {
    const auto inFortran = parseFortran(text);
    return inFortran ? assigns(*inFortran) : parseC(text) && assignsIn(text, Language::C);
}

bool isConstant(std::string_view text) {
    const auto parsed = parseEither(text);
    return parsed && !anyNode(*parsed, [](const Expression& part) {
               const bool fact = part.text == "rank" || part.text == "size" || part.text == "host";
               // In C, quotes can hold a name and `*` can read memory at a number.
               return part.node == Node::Name || part.node == Node::Borrowed || part.node == Node::Index ||
                      (part.node == Node::Dollar && !fact) ||
                      (part.node == Node::Unary && part.text == "*") || (part.node == Node::Member) ||
                      (part.node == Node::String && part.text.starts_with('\''));
           });
}

std::vector<std::string> operandsOf(std::string_view condition) {
    constexpr std::size_t most = 8;
    std::vector<std::string> operands;
    if (const auto parsed = parseEither(condition)) {
        collectOperands(*parsed, condition, operands);
    }
    operands.resize(std::min(operands.size(), most));
    return operands;
}

std::vector<Borrowing> borrowingsIn(std::string_view text) {
    std::vector<Borrowing> found;
    if (text.find('@') == std::string_view::npos) {
        return found;
    }
    if (const auto parsed = parseEither(text)) {
        collectBorrowings(*parsed, text, found);
    }
    return found;
}

} // namespace rankdbg::syntax
