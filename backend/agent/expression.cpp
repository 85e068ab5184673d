#include "agent/expression.hpp"

#include "model/text.hpp"

#include <algorithm>

namespace rankdbg::agent {
namespace {

bool isQuote(char c) {
    return c == '"' || c == '\'';
}

bool isWordChar(char c) {
    return isNameChar(c) || c == '$';
}

std::string_view unpadded(std::string_view text) {
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace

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

std::optional<bool> takeComparison(std::string_view& text, std::string_view string) {
    const auto rest = text.substr(skipBlanks(text, 0));
    for (const std::string_view sign : {"==", ".eq.", "!=", "/=", ".ne."}) {
        const auto operand = rest.substr(skipBlanks(rest, std::min(sign.size(), rest.size())));
        const auto length = tokenLength(operand);
        if (toLower(rest.substr(0, sign.size())) == sign && length >= 2 && isQuote(operand[0])) {
            text = operand.substr(length);
            return (unpadded(operand.substr(1, length - 2)) == unpadded(string)) ==
                   (sign == "==" || sign == ".eq.");
        }
    }
    return std::nullopt;
}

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

bool isCut(std::string_view value) {
    for (; !value.empty(); value.remove_prefix(tokenLength(value))) {
        if (value.starts_with("...") && !value.starts_with("...)>")) { // not the `...` of a function's type
            return true;
        }
    }
    return false;
}

} // namespace rankdbg::agent
