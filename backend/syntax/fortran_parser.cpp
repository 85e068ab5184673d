// The expressions of Fortran 2018, clause 10.1.2, with an assignment and what GDB adds from C: casts, `*p`,
// `&x`, `a(1)@n`, `sizeof` and the operators on bits.

#include "syntax/token_reader.hpp"

namespace rankdbg::syntax {
namespace {

// Whether it can follow a cast, but not an expression.
bool onlyStartsOperand(const Token& token) {
    return token.kind == TokenKind::Sign ? token.is("~") : token.kind != TokenKind::End;
}

class FortranParser : public TokenReader {
public:
    FortranParser(std::string_view text, FortranNames names)
        : TokenReader(text, Language::Fortran), names_(std::move(names)) {}

    Expression assignment() {
        const auto begin = peek().begin;
        auto target = equivalence();
        if (!accept("=")) {
            return target;
        }
        auto value = nested([this] { return assignment(); });
        return make(Node::Assign, begin, "=", std::move(target), std::move(value));
    }

private:
    using Rule = Expression (FortranParser::*)();

    Expression chain(Rule first, std::initializer_list<std::string_view> signs, Rule later) {
        const auto begin = peek().begin;
        auto left = (this->*first)();
        while (sees(signs)) {
            auto sign = take().text;
            auto right = (this->*later)();
            left = make(Node::Binary, begin, std::move(sign), std::move(left), std::move(right));
        }
        return left;
    }

    Expression chain(Rule operand, std::initializer_list<std::string_view> signs) {
        return chain(operand, signs, operand);
    }

    // `self` follows one of the signs, and `plain` stands without one.
    Expression prefixed(std::initializer_list<std::string_view> signs, Rule self, Rule plain) {
        if (!sees(signs)) {
            return (this->*plain)();
        }
        const Token& sign = take();
        return make(Node::Unary, sign.begin, sign.text, nested([&] { return (this->*self)(); }));
    }

    Expression equivalence() { return chain(&FortranParser::disjunction, {".eqv.", ".neqv."}); }
    Expression disjunction() { return chain(&FortranParser::conjunction, {".or."}); }
    Expression conjunction() { return chain(&FortranParser::negation, {".and."}); }
    Expression negation() {
        return prefixed({".not."}, &FortranParser::negation, &FortranParser::bitsOfEither);
    }
    Expression bitsOfEither() { return chain(&FortranParser::bitsOfOne, {"|"}); }
    Expression bitsOfOne() { return chain(&FortranParser::bitsOfBoth, {"^"}); }
    Expression bitsOfBoth() { return chain(&FortranParser::comparison, {"&"}); }
    Expression comparison() { return chain(&FortranParser::joining, {"==", "/=", "<", "<=", ">", ">="}); }
    Expression joining() { return chain(&FortranParser::sum, {"//", "@"}); }
    Expression sum() { return chain(&FortranParser::term, {"+", "-"}); }
    Expression term() { return prefixed({"+", "-"}, &FortranParser::term, &FortranParser::product); }
    Expression product() { return chain(&FortranParser::power, {"*", "/"}, &FortranParser::factor); }
    // A sign after an operator, as in a*-b, is an extension that every compiler has.
    Expression factor() { return prefixed({"+", "-"}, &FortranParser::factor, &FortranParser::power); }
    Expression signedOperand() {
        return prefixed({"+", "-"}, &FortranParser::signedOperand, &FortranParser::indirection);
    }

    Expression indirection() {
        const auto begin = peek().begin;
        const bool measures =
            peek().kind == TokenKind::Name && peek().text == "sizeof" && onlyStartsOperand(peek(1));
        if (!measures && !seesType(true)) {
            return prefixed({"*", "&", "~"}, &FortranParser::signedOperand, &FortranParser::designator);
        }
        auto lead = measures ? leaf(Node::Name) : typeName();
        auto operand = nested([this] { return signedOperand(); });
        return make(measures ? Node::Apply : Node::Cast, begin, "", std::move(lead), std::move(operand));
    }

    // Whether the parentheses that open here hold a type. `(real(i)) - 1` holds a call.
    [[nodiscard]] bool seesType(bool beforeOperand) const {
        constexpr std::size_t longest = 16;
        if (!sees({"("}) || peek(1).kind != TokenKind::Name) {
            return false;
        }
        bool certain = peek(2).kind == TokenKind::Name; // double precision
        std::size_t at = certain ? 3 : 2;
        const bool mayBeCall = peek(at).is("(");
        if (mayBeCall) {
            const auto& keyword = peek(at + 1).text;
            certain = certain || ((keyword == "kind" || keyword == "len") && peek(at + 2).is("=") &&
                                  peek(at + 4).is(")"));
            for (int depth = 1; depth > 0 && at < longest;) {
                ++at;
                depth += peek(at).is("(") ? 1 : peek(at).is(")") ? -1 : 0;
            }
        }
        at += mayBeCall ? 1 : peek(at).is("*") && peek(at + 1).kind == TokenKind::Integer ? 2 : 0;
        for (; at < longest && (peek(at).is("*") || peek(at).is("**")); ++at) {
            certain = true;
        }
        if (at >= longest || !peek(at).is(")")) {
            return false;
        }
        const Token& next = peek(at + 1);
        const bool fits = !beforeOperand || next.is("+") || next.is("-") || next.is("*") || next.is("&") ||
                          next.is("(") || next.is("@");
        return certain || (beforeOperand && onlyStartsOperand(next)) ||
               (fits && !mayBeCall && names_.isType && names_.isType(peek(1).text));
    }

    // With its parentheses. The 8 of real*8 is a Keyword called *.
    Expression typeName() {
        const auto begin = take().begin;
        auto words = take().text;
        words += peek().kind == TokenKind::Name ? ' ' + take().text : "";
        std::vector<Expression> kind;
        if (accept("(")) {
            kind.push_back(argument());
            expect(")");
        } else if (sees({"*"}) && peek(1).kind == TokenKind::Integer) {
            const auto star = take().begin;
            kind.push_back(make(Node::Keyword, star, "*", leaf(Node::Integer)));
        }
        std::string stars;
        while (sees({"*", "**"})) {
            stars += take().text;
        }
        expect(")");
        auto type = makeFrom(Node::TypeName, begin, std::move(words), std::move(kind));
        type.qualifier = std::move(stars);
        return type;
    }

    Expression power() {
        const auto begin = peek().begin;
        auto base = indirection();
        if (!accept("**")) {
            return base;
        }
        auto exponent = nested([this] { return factor(); });
        return make(Node::Binary, begin, "**", std::move(base), std::move(exponent));
    }

    Expression inner(bool subscript) {
        const bool outer = std::exchange(inSubscript_, subscript);
        auto expression = nested([&] { return subscript ? equivalence() : assignment(); });
        inSubscript_ = outer;
        return expression;
    }

    Expression designator() {
        const auto begin = peek().begin;
        auto whole = primary();
        for (;;) {
            if (accept("%")) {
                if (peek().kind != TokenKind::Name) {
                    unexpected("a component's name (the remainder is mod(a, b))");
                }
                auto name = take().text;
                whole = make(Node::Member, begin, std::move(name), std::move(whole));
                whole.qualifier = "%";
            } else if (whole.node == Node::Name && whole.text == "sizeof" && seesType(false)) {
                auto type = typeName();
                whole = make(Node::Apply, begin, "", std::move(whole), std::move(type));
            } else if (accept("(")) {
                std::vector<Expression> operands;
                operands.push_back(std::move(whole));
                for (bool more = !sees({")"}); more; more = accept(",")) {
                    operands.push_back(argument());
                }
                expect(")");
                whole = makeFrom(Node::Apply, begin, "", std::move(operands));
            } else if (sees({"[", "."})) {
                refuse("This frame is Fortran, where an element is a(i) and a component is a%b.");
            } else {
                return whole;
            }
        }
    }

    Expression argument() {
        const auto begin = peek().begin;
        if (peek().kind == TokenKind::Name && peek(1).is("=")) {
            auto name = take().text;
            take();
            return make(Node::Keyword, begin, std::move(name), inner(false));
        }
        const auto bound = [this] { return sees({":", "::", ",", ")"}) ? Expression() : inner(true); };
        auto first = sees({":", "::"}) ? Expression() : inner(true);
        if (!sees({":", "::"})) {
            return first;
        }
        const bool twoColons = take().is("::");
        auto last = twoColons ? Expression() : bound();
        auto step = twoColons || accept(":") ? inner(true) : Expression();
        return make(Node::Range, begin, "", std::move(first), std::move(last), std::move(step));
    }

    Expression primary() {
        switch (peek().kind) {
        case TokenKind::Integer:
            return leaf(Node::Integer);
        case TokenKind::Real:
            return leaf(Node::Real);
        case TokenKind::String:
            return leaf(Node::String);
        case TokenKind::Logical:
            return leaf(Node::Logical);
        case TokenKind::Dollar:
            return leaf(Node::Dollar);
        case TokenKind::Name:
            return name();
        default:
            break;
        }
        if (sees({"@"})) {
            return borrowed([this] { return inner(false); });
        }
        return sees({"["}) ? constructor() : parentheses();
    }

    Expression name() {
        auto whole = leaf(Node::Name);
        while (peek().is("::") && peek(1).kind == TokenKind::Name &&
               (!inSubscript_ || (names_.isModule && names_.isModule(whole.text)))) {
            take();
            whole.qualifier = std::exchange(whole.text, peek().text);
            whole.end = take().end;
        }
        return whole;
    }

    Expression parentheses() {
        const auto begin = peek().begin;
        if (!accept("(")) {
            unexpected("a value");
        }
        auto first = inner(false);
        const bool pair = accept(",");
        auto second = pair ? inner(false) : Expression();
        expect(")");
        return pair ? make(Node::Complex, begin, "", std::move(first), std::move(second))
                    : make(Node::Parentheses, begin, "", std::move(first));
    }

    // Whether the brackets that open here hold these tokens, outside any inner brackets.
    [[nodiscard]] bool holds(std::string_view sign, bool loopControl) const {
        int depth = 0;
        for (std::size_t ahead = 0; peek(ahead).kind != TokenKind::End; ++ahead) {
            const Token& token = peek(ahead);
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            if (depth <= 0 || (depth == 1 && token.is(sign) && (!loopControl || peek(ahead + 2).is("=")))) {
                return depth > 0;
            }
        }
        return false;
    }

    Expression constructor() {
        const auto& first = peek(1).text;
        const bool typed = (first == "integer" || first == "real" || first == "complex" ||
                            first == "logical" || first == "character") &&
                           holds("::", false);
        const auto begin = take().begin;
        std::vector<Expression> items;
        if (typed) {
            items.push_back(inner(true));
            expect("::");
        }
        for (bool more = !typed || !sees({"]"}); more; more = accept(",")) {
            items.push_back(item());
        }
        expect("]");
        return makeFrom(Node::List, begin, typed ? "typed" : "", std::move(items));
    }

    Expression item() {
        if (!sees({"("}) || !holds(",", true)) {
            return inner(false);
        }
        const auto begin = take().begin;
        std::vector<Expression> operands(1);
        do {
            operands.push_back(nested([this] { return item(); }));
            expect(",");
        } while (peek().kind != TokenKind::Name || !peek(1).is("="));
        auto variable = take().text;
        take();
        auto first = inner(false);
        expect(",");
        auto last = inner(false);
        auto step = accept(",") ? inner(false) : Expression();
        operands.front() = make(Node::Range, begin, "", std::move(first), std::move(last), std::move(step));
        expect(")");
        return makeFrom(Node::ImpliedDo, begin, std::move(variable), std::move(operands));
    }

    FortranNames names_;
    bool inSubscript_ = false;
};

} // namespace

Result<Expression> parseFortran(std::string_view text, const FortranNames& names) {
    FortranParser parser(text, names);
    return parser.whole([&] { return parser.assignment(); });
}

} // namespace rankdbg::syntax
