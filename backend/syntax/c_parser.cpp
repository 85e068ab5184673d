// The expressions of C and C++ that people type into a debugger, with GDB's `p[0]@n`.

#include "syntax/token_reader.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::syntax {
namespace {

using Text = std::string_view;

// The higher binds tighter.
constexpr auto precedences = std::to_array<std::pair<Text, int>>(
    {{"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},  {"!=", 6},
     {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8},  {"@", 9},
     {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}, {".*", 12}, {"->*", 12}});
constexpr auto typeWords =
    std::to_array<Text>({"void", "bool", "char", "short", "int", "long", "float", "double", "signed",
                         "unsigned", "const", "volatile", "struct", "class", "union", "enum"});

bool isTypeWord(const Token& token) {
    return token.kind == TokenKind::Name && std::ranges::find(typeWords, token.text) != typeWords.end();
}

bool startsOperand(const Token& token) {
    return token.kind == TokenKind::Sign ? token.is("(") || token.is("!") || token.is("~")
                                         : token.kind != TokenKind::End;
}

class CParser : public TokenReader {
public:
    explicit CParser(Text text) : TokenReader(text, Language::C) {}

    Expression sequence() {
        const auto begin = peek().begin;
        auto left = assignment();
        while (accept(",")) {
            auto right = assignment();
            left = make(Node::Binary, begin, ",", std::move(left), std::move(right));
        }
        return left;
    }

private:
    Expression innerSequence() {
        return nested([this] { return sequence(); });
    }
    Expression innerAssignment() {
        return nested([this] { return assignment(); });
    }
    Expression innerUnary() {
        return nested([this] { return unary(); });
    }

    Expression assignment() {
        const auto begin = peek().begin;
        auto left = binary(1);
        if (accept("?")) {
            auto chosen = innerSequence();
            expect(":");
            auto other = innerAssignment();
            return make(Node::Conditional, begin, "", std::move(left), std::move(chosen), std::move(other));
        }
        if (!sees({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})) {
            return left;
        }
        auto sign = take().text;
        auto value = innerAssignment();
        return make(Node::Assign, begin, std::move(sign), std::move(left), std::move(value));
    }

    Expression binary(int least) {
        const auto begin = peek().begin;
        auto left = unary();
        for (;;) {
            const auto* found =
                std::ranges::find_if(precedences, [&](auto one) { return peek().is(one.first); });
            if (found == precedences.end() || found->second < least) {
                return left;
            }
            take();
            auto right = binary(found->second + 1);
            left = make(Node::Binary, begin, std::string(found->first), std::move(left), std::move(right));
        }
    }

    // How many tokens the <...> that opens `ahead` has, if they look like a template's arguments.
    [[nodiscard]] std::size_t templateLength(std::size_t ahead) const {
        int depth = 0;
        for (std::size_t at = ahead; at == ahead || depth > 0; ++at) {
            const Token& token = peek(at);
            depth += token.is("<") ? 1 : token.is(">") ? -1 : token.is(">>") ? -2 : 0;
            if (depth == 0) {
                return at == ahead ? 0 : at + 1 - ahead;
            }
            if (token.kind != TokenKind::Name && token.kind != TokenKind::Integer && !token.is("<") &&
                !token.is(">") && !token.is(">>") && !token.is("::") && !token.is(",") && !token.is("*") &&
                !token.is("&")) {
                break;
            }
        }
        return 0;
    }

    // As in int (*)[3], and not in j * (*p).
    [[nodiscard]] bool opensDeclarator(std::size_t at) const {
        if (!peek(at).is("(") || !peek(at + 1).is("*")) {
            return false;
        }
        ++at;
        while (peek(at).is("*") || isTypeWord(peek(at))) {
            ++at;
        }
        return peek(at).is(")") || peek(at).is("[");
    }

    // How many tokens lie between the parenthesis that opens here and its partner, if they are a type.
    [[nodiscard]] std::size_t typeLength() const {
        std::size_t at = 1;
        bool certain = false;
        for (bool named = false; peek(at).is("::") || peek(at).kind == TokenKind::Name;) {
            if (named && !peek(at).is("::") && !isTypeWord(peek(at))) {
                return 0;
            }
            certain = certain || isTypeWord(peek(at));
            named = !peek(at).is("::") && !isTypeWord(peek(at));
            at += 1 + templateLength(at + 1);
        }
        if (at == 1) {
            return 0;
        }
        for (; peek(at).is("*") || peek(at).is("&") || isTypeWord(peek(at)); ++at) {
            certain = true;
        }
        if (certain && (peek(at).is("[") || opensDeclarator(at))) {
            for (int depth = 0; peek(at).kind != TokenKind::End && (depth > 0 || !peek(at).is(")")); ++at) {
                depth += peek(at).is("(") ? 1 : peek(at).is(")") ? -1 : 0;
            }
        }
        return peek(at).is(")") && (certain || startsOperand(peek(at + 1))) ? at - 1 : 0;
    }

    std::string takeText(std::size_t count) {
        const auto begin = peek().begin;
        for (; count > 0; --count) {
            take();
        }
        return textSince(begin);
    }

    Expression unary() {
        const auto begin = peek().begin;
        const bool measures =
            peek().kind == TokenKind::Name && (peek().text == "sizeof" || peek().text == "alignof");
        if (measures || sees({"+", "-", "!", "~", "*", "&", "++", "--"})) {
            auto sign = take().text;
            if (const auto length = measures && sees({"("}) ? typeLength() : 0; length > 0) {
                const auto open = take().begin;
                auto type = takeText(length);
                take();
                return make(Node::Unary, begin, std::move(sign), make(Node::TypeName, open, std::move(type)));
            }
            return make(Node::Unary, begin, std::move(sign), innerUnary());
        }
        if (const auto length = sees({"("}) ? typeLength() : 0; length > 0) {
            take();
            auto type = takeText(length);
            take();
            return make(Node::Cast, begin, std::move(type), innerUnary());
        }
        return postfix();
    }

    Expression list(Node node, std::size_t begin, std::vector<Expression> operands, Text close) {
        for (bool more = !sees({close}); more; more = accept(",")) {
            operands.push_back(innerAssignment());
        }
        expect(close);
        return makeFrom(node, begin, "", std::move(operands));
    }

    Expression postfix() {
        const auto begin = peek().begin;
        auto whole = primary();
        while (sees({"(", "[", ".", "->", "++", "--"})) {
            auto sign = take().text;
            if (sign == "(") {
                std::vector<Expression> operands;
                operands.push_back(std::move(whole));
                whole = list(Node::Apply, begin, std::move(operands), ")");
            } else if (sign == "[") {
                auto subscript = innerSequence();
                expect("]");
                whole = make(Node::Index, begin, "", std::move(whole), std::move(subscript));
            } else if (sign == "." || sign == "->") {
                auto member = name();
                whole = make(Node::Member, begin, std::move(member), std::move(whole));
                whole.qualifier = std::move(sign);
            } else {
                whole = make(Node::Postfix, begin, std::move(sign), std::move(whole));
            }
        }
        return whole;
    }

    // With its namespaces and template arguments, as written.
    std::string name() {
        const auto begin = peek().begin;
        accept("::");
        do {
            // GDB lets quotes hold a file's name, as in 'a.cpp'::x.
            if (peek().kind != TokenKind::Name && peek().kind != TokenKind::String) {
                unexpected("a name");
            }
            take();
            const auto length = templateLength(0);
            if (length > 0 && (peek(length).is("::") || peek(length).is("("))) {
                takeText(length);
            }
        } while (accept("::"));
        return textSince(begin);
    }

    Expression primary() {
        const auto begin = peek().begin;
        const auto kind = peek().kind;
        if (kind == TokenKind::Name && peek().text.ends_with("_cast") && templateLength(1) > 2) {
            take();
            auto type = takeText(templateLength(0));
            expect("(");
            auto operand = innerSequence();
            expect(")");
            return make(Node::Cast, begin, type.substr(1, type.size() - 2), std::move(operand));
        }
        if (kind == TokenKind::Name && (peek().text == "true" || peek().text == "false")) {
            return leaf(Node::Logical);
        }
        if (kind == TokenKind::Name || sees({"::"}) || (kind == TokenKind::String && peek(1).is("::"))) {
            return make(Node::Name, begin, name());
        }
        if (kind == TokenKind::Integer || kind == TokenKind::Real) {
            return leaf(kind == TokenKind::Integer ? Node::Integer : Node::Real);
        }
        if (kind == TokenKind::String || kind == TokenKind::Dollar) {
            return leaf(kind == TokenKind::String ? Node::String : Node::Dollar);
        }
        if (sees({"@"})) {
            return borrowed([this] { return sequence(); });
        }
        if (accept("{")) {
            return list(Node::List, begin, {}, "}");
        }
        if (!accept("(")) {
            unexpected("a value");
        }
        auto inner = innerSequence();
        expect(")");
        return make(Node::Parentheses, begin, "", std::move(inner));
    }
};

} // namespace

Result<Expression> parseC(std::string_view text) {
    CParser parser(text);
    return parser.whole([&] { return parser.sequence(); });
}

} // namespace rankdbg::syntax
