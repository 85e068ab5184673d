#include "syntax/token_reader.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <stdexcept>

namespace rankdbg::syntax {
namespace {

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string tooDeep(int limit) {
    return fmt::format("The expression has more than {} levels of operators. Split it up.", limit);
}

} // namespace

Result<Expression> TokenReader::whole(const std::function<Expression()>& rule) {
    try {
        auto expression = rule();
        if (peek().kind != TokenKind::End) {
            unexpected("an operator");
        }
        return expression;
    } catch (const Refusal& refusal) {
        return fail(refusal.what());
    }
}

const Token& TokenReader::peek(std::size_t ahead) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

bool TokenReader::sees(std::initializer_list<std::string_view> signs) const {
    return std::ranges::any_of(signs, [this](std::string_view sign) { return peek().is(sign); });
}

const Token& TokenReader::take() {
    const Token& token = peek();
    at_ += token.kind == TokenKind::End ? 0 : 1;
    return token;
}

bool TokenReader::accept(std::string_view sign) {
    const bool seen = peek().is(sign);
    at_ += seen ? 1 : 0;
    return seen;
}

void TokenReader::expect(std::string_view sign) {
    if (!accept(sign)) {
        unexpected(fmt::format("`{}'", sign));
    }
}

std::string TokenReader::textSince(std::size_t begin) const {
    return std::string(text_.substr(begin, tokens_[at_ - 1].end - begin));
}

Expression TokenReader::makeFrom(Node node, std::size_t begin, std::string text,
                                 std::vector<Expression> operands) {
    Expression made{.node = node, .text = std::move(text), .operands = std::move(operands), .begin = begin};
    made.end = std::max(begin, at_ == 0 ? 0 : tokens_[at_ - 1].end);
    for (const auto& operand : made.operands) {
        made.height = std::max(made.height, operand.height + 1);
    }
    if (made.height > highest_) {
        refuse(tooDeep(highest_));
    }
    return made;
}

Expression TokenReader::leaf(Node node) {
    const Token& token = take();
    auto made = make(node, token.begin, token.text);
    made.qualifier = token.qualifier;
    return made;
}

Expression TokenReader::nested(const std::function<Expression()>& rule) {
    if (++depth_ > deepestNesting) {
        refuse(tooDeep(deepestNesting));
    }
    auto expression = rule();
    --depth_;
    return expression;
}

Expression TokenReader::borrowed(const std::function<Expression()>& rule) {
    const auto enclosed = [&] {
        expect("(");
        auto inner = nested(rule);
        expect(")");
        return inner;
    };
    const auto begin = take().begin;
    if (peek().kind != TokenKind::Integer && peek().kind != TokenKind::Dollar && !peek().is("(")) {
        unexpected("a rank, as in @0(x) or @($rank-1)(x),");
    }
    auto rank =
        peek().is("(") ? enclosed() : leaf(peek().kind == TokenKind::Dollar ? Node::Dollar : Node::Integer);
    auto value = enclosed();
    return make(Node::Borrowed, begin, "", std::move(rank), std::move(value));
}

void TokenReader::refuse(const std::string& message) {
    throw Refusal(message);
}

void TokenReader::unexpected(std::string_view wanted) const {
    constexpr std::size_t shown = 40;
    if (peek().kind == TokenKind::Invalid) {
        refuse(peek().text);
    }
    if (peek().kind == TokenKind::End) {
        refuse(fmt::format("A syntax error in expression: {} is missing at its end.", wanted));
    }
    refuse(fmt::format("A syntax error in expression, near `{}': {} belongs there.",
                       text_.substr(peek().begin, shown), wanted));
}

} // namespace rankdbg::syntax
