#include "syntax/lexer.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::syntax {
namespace {

using Text = std::string_view;
using Spelling = std::pair<Text, Text>; // as written, and the one name that the parser knows it by

// Longest first. `!=`, `&&` and `||` are what GDB's users type in Fortran too.
constexpr auto fortranSigns = std::to_array<Spelling>(
    {{".neqv.", ".neqv."}, {".eqv.", ".eqv."}, {".xor.", ".neqv."}, {".and.", ".and."}, {".not.", ".not."},
     {".or.", ".or."},     {".eq.", "=="},     {".ne.", "/="},      {".lt.", "<"},      {".le.", "<="},
     {".gt.", ">"},        {".ge.", ">="},     {"**", "**"},        {"//", "//"},       {"==", "=="},
     {"/=", "/="},         {"!=", "/="},       {"<=", "<="},        {">=", ">="},       {"&&", ".and."},
     {"||", ".or."},       {"(/", "["},        {"/)", "]"},         {"::", "::"}});
constexpr auto cSigns =
    std::to_array<Text>({"<<=", ">>=", "->*", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                         "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::", ".*"});

class Lexer {
public:
    Lexer(Text text, Language language)
        : text_(text), lower_(toLower(text)), fortran_(language == Language::Fortran) {}

    Token next() {
        skipWhile([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
        const auto begin = at_;
        auto token = at_ == text_.size() ? Token() : read();
        token.begin = begin;
        token.end = at_;
        return token;
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < lower_.size() ? lower_[at_ + ahead] : '\0';
    }
    [[nodiscard]] Text rest() const { return Text(lower_).substr(at_); }
    [[nodiscard]] std::string since(std::size_t begin) const {
        return std::string((fortran_ ? Text(lower_) : text_).substr(begin, at_ - begin));
    }
    [[nodiscard]] const Spelling* fortranSign() const {
        const auto* found = std::ranges::find_if(
            fortranSigns, [&](const Spelling& sign) { return rest().starts_with(sign.first); });
        return found == fortranSigns.end() ? nullptr : found;
    }

    template <class Holds>
    std::string skipWhile(Holds holds) {
        const auto begin = at_;
        while (at_ < text_.size() && holds(text_[at_])) {
            ++at_;
        }
        return since(begin);
    }

    Token read() {
        const char first = peek();
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return fortran_ ? fortranNumber() : cNumber();
        }
        if (first == '"' || first == '\'') {
            return string();
        }
        if (first == '$') { // the case of a debugger's variable counts in every language
            const auto begin = ++at_;
            at_ += peek() == '$' ? 1 : 0;
            skipWhile(isDigit(peek()) ? isDigit : isNameChar);
            return {TokenKind::Dollar, std::string(text_.substr(begin, at_ - begin))};
        }
        if (fortran_ && Text("boz").find(first) != Text::npos && (peek(1) == '\'' || peek(1) == '"')) {
            ++at_;
            const auto digits = string();
            const std::string base = first == 'z' ? "0x" : first == 'o' ? "0o" : "0b";
            return digits.kind == TokenKind::Invalid ? digits
                                                     : Token{TokenKind::Integer, base + toLower(digits.text)};
        }
        // Bytes past ASCII belong to a name in C++.
        const auto inName = [this](char c) {
            return isNameChar(c) || c == '$' || (!fortran_ && (c & 0x80) != 0);
        };
        if (inName(first)) {
            return {TokenKind::Name, skipWhile(inName)};
        }
        return sign();
    }

    Token sign() {
        const auto begin = at_;
        for (const Text truth : {".true.", ".false."}) {
            if (fortran_ && rest().starts_with(truth)) {
                at_ += truth.size();
                return {TokenKind::Logical, std::string(truth.substr(1, truth.size() - 2)), kindSuffix()};
            }
        }
        if (const auto* known = fortran_ ? fortranSign() : nullptr) {
            at_ += known->first.size();
            return {TokenKind::Sign, std::string(known->second)};
        }
        if ((peek() & 0x80) != 0) {
            skipWhile([](char c) { return (c & 0x80) != 0; });
            return {TokenKind::Invalid,
                    since(begin) + " is no character of Fortran. Type it again in ASCII."};
        }
        const auto* longer = std::ranges::find_if(cSigns, [&](Text one) { return rest().starts_with(one); });
        at_ += !fortran_ && longer != cSigns.end() ? longer->size() : 1;
        return {TokenKind::Sign, since(begin)};
    }

    std::string kindSuffix() {
        if (peek() != '_') {
            return "";
        }
        ++at_;
        return skipWhile(isNameChar);
    }

    Token fortranNumber() {
        const auto begin = at_;
        if (rest().starts_with("0x")) {
            return {TokenKind::Integer, skipWhile(isNameChar)};
        }
        if (rest().starts_with("0t") && isDigit(peek(2))) { // GDB's mark of a decimal number
            at_ += 2;
            return {TokenKind::Integer, skipWhile(isDigit)};
        }
        auto kind = TokenKind::Integer;
        skipWhile(isDigit);
        if (peek() == '.' && fortranSign() == nullptr) { // the point of `1.and.` is the operator's
            ++at_;
            skipWhile(isDigit);
            kind = TokenKind::Real;
        }
        const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek() == 'e' || peek() == 'd' || peek() == 'q') && isDigit(peek(1 + sign))) {
            at_ += 1 + sign;
            skipWhile(isDigit);
            kind = TokenKind::Real;
        }
        return {kind, since(begin), kindSuffix()};
    }

    Token cNumber() {
        const auto begin = at_;
        const bool hexadecimal = rest().starts_with("0x");
        const char exponent = hexadecimal ? 'p' : 'e';
        bool real = false;
        while (isNameChar(peek()) || peek() == '.') {
            real = real || peek() == '.' || peek() == exponent;
            at_ += peek() == exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
        }
        return {real ? TokenKind::Real : TokenKind::Integer, since(begin)};
    }

    Token string() {
        const auto begin = at_;
        const char quote = text_[at_++];
        std::string characters;
        while (at_ < text_.size()) {
            const char c = text_[at_++];
            if (c == quote && !(fortran_ && peek() == quote)) {
                return {TokenKind::String, fortran_ ? characters : since(begin)};
            }
            at_ += at_ < text_.size() && c == (fortran_ ? quote : '\\') ? 1 : 0;
            characters += c;
        }
        return {TokenKind::Invalid, std::string("A string lacks its closing ") + quote + '.'};
    }

    Text text_;
    std::string lower_;
    bool fortran_;
    std::size_t at_ = 0;
};

} // namespace

std::vector<Token> tokensOf(std::string_view text, Language language) {
    Lexer lexer(text, language);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != TokenKind::End);
    return tokens;
}

} // namespace rankdbg::syntax
