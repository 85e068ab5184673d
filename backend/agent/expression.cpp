#include "agent/expression.hpp"

#include "model/text.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::agent {
namespace {

constexpr std::array keywords = {"rank",   "size",      "shape",  "loc",     "kind",      "abs",
                                 "mod",    "modulo",    "floor",  "ceiling", "cmplx",     "lbound",
                                 "ubound", "allocated", "single", "double",  "precision", "associated"};

bool isQuote(char c) {
    return c == '"' || c == '\'';
}

bool isWordChar(char c) {
    return isNameChar(c) || c == '$';
}

// The length of the token at the start: a quoted string, a word, or one other character.
std::size_t tokenLength(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    std::size_t end = 1;
    if (isQuote(text[0])) {
        while (end < text.size() && text[end] != text[0]) {
            end += text[end] == '\\' ? 2 : 1;
        }
        return std::min(end + 1, text.size());
    }
    while (isWordChar(text[0]) && end < text.size() && isWordChar(text[end])) {
        ++end;
    }
    return end;
}

std::size_t skipBlanks(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

// Reads ` == "name"` or its negation from the start of the text, and removes it.
std::optional<bool> takeComparison(std::string_view& text, std::string_view host) {
    const auto rest = text.substr(skipBlanks(text, 0));
    for (const std::string_view sign : {"==", ".eq.", "!=", "/=", ".ne."}) {
        const auto operand = rest.substr(skipBlanks(rest, std::min(sign.size(), rest.size())));
        const auto length = tokenLength(operand);
        if (toLower(rest.substr(0, sign.size())) == sign && length >= 2 && isQuote(operand[0])) {
            text = operand.substr(length);
            return (operand.substr(1, length - 2) == host) == (sign == "==" || sign == ".eq.");
        }
    }
    return std::nullopt;
}

// The start of the designator, such as `a(i)%b`, that ends just before `end`.
std::size_t designatorStart(std::string_view text, std::size_t end) {
    int depth = 0;
    for (; end > 0; --end) {
        const char c = text[end - 1];
        depth += static_cast<int>(c == ')') - static_cast<int>(c == '(');
        if (depth < 0 || (depth == 0 && c != '(' && c != '%' && c != ' ' && !isWordChar(c) &&
                          !(c == ':' && (text[end] == ':' || (end > 1 && text[end - 2] == ':'))))) {
            break;
        }
    }
    return end;
}

} // namespace

std::string substituteFacts(std::string_view expression, const RankFacts& facts, bool fortran) {
    std::string result;
    while (!expression.empty()) {
        const auto token = expression.substr(0, tokenLength(expression));
        expression.remove_prefix(token.size());
        // In parentheses, or Fortran would read `$rank.eq.2` as the number `3.e`.
        if (token == "$rank" || token == "$size") {
            result += '(' + std::to_string(token == "$rank" ? facts.rank.value : facts.size) + ')';
        } else if (token != "$host") {
            result += token;
        } else if (const auto equal = takeComparison(expression, facts.host)) {
            result += *equal ? "(1==1)" : "(1==0)";
        } else {
            const char quote = fortran ? '\'' : '"';
            result += quote + facts.host + quote;
        }
    }
    return result;
}

bool isConstant(std::string_view expression) {
    for (std::size_t at = 0; at < expression.size();) {
        const auto token = expression.substr(at, tokenLength(expression.substr(at)));
        const bool dottedOperator =
            at > 0 && expression[at - 1] == '.' && expression.substr(at + token.size()).starts_with('.');
        const bool name = isWordChar(token[0]) && !isDigit(token[0]) && !dottedOperator;
        // A cast would need a type's name, but `*` alone can read memory and quotes can hold a name.
        if (name || isQuote(token[0]) || token == "*") {
            return false;
        }
        at += token.size();
    }
    return true;
}

std::optional<KeywordUse> findKeyword(std::string_view expression, std::size_t from) {
    for (std::size_t at = from; at < expression.size();) {
        const auto length = tokenLength(expression.substr(at));
        const auto before = trim(expression.substr(0, at));
        const auto after = trim(expression.substr(at + length));
        const bool qualified = before.ends_with("::") || after.starts_with("::"); // GDB reads m::size well
        if (!qualified &&
            std::ranges::find(keywords, toLower(expression.substr(at, length))) != keywords.end()) {
            KeywordUse use{.at = at, .length = length, .called = after.starts_with('(')};
            if (before.ends_with('%')) {
                use.ownerAt = designatorStart(expression, expression.rfind('%', at));
            }
            return use;
        }
        at += length;
    }
    return std::nullopt;
}

bool isCut(std::string_view value) {
    for (; !value.empty(); value.remove_prefix(tokenLength(value))) {
        if (value.starts_with("...") && !value.starts_with("...)>")) { // not the `...` of a function's type
            return true;
        }
    }
    return false;
}

} // namespace rankdbg::agent
