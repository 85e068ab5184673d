// The expressions of Fortran 2018, clause 10.1.2, with an assignment and GDB's `*p`, `&x` and `a(1)@n`.

#include "syntax/token_reader.hpp"

namespace rankdbg::syntax {
namespace {

class FortranParser : public TokenReader {
public:
    FortranParser(std::string_view text, std::function<bool(const std::string&)> isModule)
        : TokenReader(text, Language::Fortran), isModule_(std::move(isModule)) {}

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
        return prefixed({".not."}, &FortranParser::negation, &FortranParser::comparison);
    }
    Expression comparison() { return chain(&FortranParser::joining, {"==", "/=", "<", "<=", ">", ">="}); }
    Expression joining() { return chain(&FortranParser::sum, {"//", "@"}); }
    Expression sum() { return chain(&FortranParser::term, {"+", "-"}); }
    Expression term() { return prefixed({"+", "-"}, &FortranParser::term, &FortranParser::product); }
    Expression product() { return chain(&FortranParser::power, {"*", "/"}, &FortranParser::factor); }
    // A sign after an operator, as in a*-b, is an extension that every compiler has.
    Expression factor() { return prefixed({"+", "-"}, &FortranParser::factor, &FortranParser::power); }
    Expression indirection() {
        return prefixed({"*", "&"}, &FortranParser::indirection, &FortranParser::designator);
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
               (!inSubscript_ || (isModule_ && isModule_(whole.text)))) {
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

    std::function<bool(const std::string&)> isModule_;
    bool inSubscript_ = false;
};

} // namespace

Result<Expression> parseFortran(std::string_view text,
                                const std::function<bool(const std::string&)>& isModule) {
    FortranParser parser(text, isModule);
    return parser.whole([&] { return parser.assignment(); });
}

} // namespace rankdbg::syntax
