#include "session/operands.hpp"

#include "model/text.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::session {
namespace {

using Text = std::string_view;

// Longest first. Those that separate nothing are here so that no part of them is taken for one that does.
constexpr auto joining = std::to_array<Text>({"->", "<<", ">>"});
constexpr auto separating = std::to_array<Text>(
    {".neqv.", ".eqv.", ".and.", ".not.", ".or.", ".eq.", ".ne.", ".lt.", ".le.", ".gt.", ".ge.",
     "&&",     "||",    "==",    "!=",    "/=",   "<=",   ">=",   "<",    ">",    "!"});

template <class Operators>
std::size_t lengthOf(const Operators& operators, Text text) {
    const auto found = std::ranges::find_if(operators, [&](Text one) { return text.starts_with(one); });
    return found == operators.end() ? 0 : found->size();
}

bool isLiteral(const std::string& lower) {
    const auto start = lower.find_first_not_of("+-. ");
    return start == std::string::npos || lower.starts_with('"') || lower.starts_with('\'') ||
           (isDigit(lower[start]) && lower.find_first_not_of("0123456789.+-_edfulx ") == std::string::npos) ||
           lower == "true" || lower == "false" || lower == ".true." || lower == ".false." ||
           lower == "nullptr";
}

void collect(Text text, std::vector<std::string>& operands);

void add(Text operand, bool enclosed, std::vector<std::string>& operands) {
    const auto has = [&](Text part) { return operand.find(part) != Text::npos; };
    if (enclosed) {
        collect(operand.substr(1, operand.size() - 2), operands);
    } else if (!isLiteral(toLower(operand)) && !has("=") && !has("++") && !has("--") &&
               std::ranges::find(operands, operand) == operands.end()) {
        operands.emplace_back(operand);
    }
}

void collect(Text text, std::vector<std::string>& operands) {
    const auto lower = toLower(text);
    std::size_t start = 0;
    std::size_t firstClose = Text::npos; // of the brackets since `start`
    const auto finish = [&](std::size_t end) {
        const auto operand = trim(text.substr(start, end - start));
        add(operand,
            operand.starts_with('(') && firstClose != Text::npos && &text[firstClose] == &operand.back(),
            operands);
        firstClose = Text::npos;
    };
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const auto rest = Text(lower).substr(at);
        if (quote != 0) {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(' || c == '[') {
            ++depth;
        } else if (c == ')' || c == ']') {
            firstClose = --depth == 0 ? std::min(firstClose, at) : firstClose;
        } else if (lengthOf(joining, rest) > 0) {
            ++at;
        } else if (const auto length = depth == 0 ? lengthOf(separating, rest) : 0; length > 0) {
            finish(at);
            start = at + length;
            at = start - 1;
        }
    }
    finish(text.size());
}

} // namespace

std::vector<std::string> operandsOf(std::string_view condition) {
    constexpr std::size_t most = 8;
    std::vector<std::string> operands;
    collect(condition, operands);
    operands.resize(std::min(operands.size(), most));
    return operands;
}

} // namespace rankdbg::session
