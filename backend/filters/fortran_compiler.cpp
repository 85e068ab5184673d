// Compiles a Fortran expression. The ordinary evaluator gives it the meaning of names, the values of constant
// parts, and the type of each operation.

#include "filters/compiler.hpp"
#include "filters/fortran_intrinsics.hpp"
#include "values/evaluation.hpp"
#include "values/operators.hpp"

#include <fmt/core.h>

namespace rankdbg::filters {
namespace {

using syntax::Expression;
using syntax::Node;
using values::Category;
using values::Value;

class FortranCompiler : private values::Debugger {
public:
    FortranCompiler(const Site& site, std::string_view text)
        : site_(site), text_(text), frame_(std::make_shared<SiteFrame>(site)),
          objects_(symbols::Activation(site.program, *frame_, *frame_), frame_), evaluation_(objects_, *this),
          activation_(objects_.scope().activation().reading(site.memory)) {
        evaluation_.allowAssignments(false);
    }

    Number whole() {
        const auto tree = evaluation_.parse(text_);
        requireShort(tree);
        return number(tree);
    }

private:
    Value variable(const std::string& name) override {
        const auto found = site_.variable(name);
        if (!found) {
            refuse(fmt::format("It uses ${}, which only the debugger has.", name));
        }
        return *found;
    }
    void setVariable(const std::string& /*name*/, const Value& /*value*/) override { refuse("It assigns."); }
    Value borrowed(std::size_t /*position*/) override { refuse("It uses another rank's value."); }
    std::optional<Value> run(const values::ProgramCall& /*call*/) override { refuse("It calls a function."); }

    static bool asksOnlyOfType(const Expression& node) {
        const auto name = node.node == Node::Apply ? node.operands[0].text : "";
        return name == "huge" || name == "tiny" || name == "epsilon" || name == "kind";
    }

    std::optional<Value> constant(const Expression& node) {
        frame_->touched = false;
        const auto value = symbols::attempt([&] {
            const auto found = evaluation_.value(node);
            found.requirePresent();
            return found.isArray() ? std::nullopt
                                   : std::optional(Value::ofBytes(found.element, found.bytes()));
        });
        return !frame_->touched || asksOnlyOfType(node) ? value.value_or(std::nullopt) : std::nullopt;
    }

    static Value sampleOf(const Number& number) { return values::converted(Value::integer(1), number.type); }

    Number number(const Expression& node) {
        if (const auto known = constant(node)) {
            return Number::of(*known);
        }
        switch (node.node) {
        case Node::Parentheses:
            return number(node.operands[0]);
        case Node::Dollar:
            return Number::of(variable(node.text));
        case Node::Unary:
            return unary(node);
        case Node::Binary:
            return binary(node);
        case Node::Apply:
            if (isIntrinsic(node.operands[0])) {
                return intrinsic(node);
            }
            [[fallthrough]];
        default:
            return object(node).value();
        }
    }

    Term subscript(const Expression& node) {
        const auto index = number(node);
        if (!index.type.is(Category::Integer)) {
            refusePart(text_, node);
        }
        return index.term;
    }

    Object named(const Expression& name) {
        const auto symbol = evaluation_.names().find(name);
        if (symbol && symbol->isProcedure()) {
            refuse(fmt::format("It calls {}.", name.text));
        }
        if (!symbol || !symbol->isData() || symbol->source != nullptr) {
            refusePart(text_, name);
        }
        return namedObject(name.text, [&] { return objectOf(activation_.in(symbol->image), symbol->die); });
    }

    Object component(Object owner, const Expression& node) {
        if (owner.type.kind() != symbols::Type::Kind::Record) {
            refusePart(text_, node);
        }
        const auto path = values::pathTo(owner.type, node.text);
        if (!path) {
            refuse(fmt::format("The declared type {} has no component {}.", owner.type.name(), node.text));
        }
        for (const auto& member : *path) {
            owner = componentOf(activation_, owner, member);
        }
        return owner;
    }

    Object object(const Expression& node) {
        if (node.node == Node::Name) {
            return named(node);
        }
        if (node.node != Node::Member && node.node != Node::Apply) {
            refusePart(text_, node);
        }
        auto whole = object(node.operands[0]);
        if (node.node == Node::Member) {
            return component(whole, node);
        }
        if (whole.dimensions.size() + 1 != node.operands.size()) {
            refusePart(text_, node);
        }
        for (auto i = node.operands.size() - 1; i > 0; --i) {
            whole = whole.element(subscript(node.operands[i]));
        }
        return whole;
    }

    // A scalar of the program does not hide an intrinsic.
    bool isIntrinsic(const Expression& name) {
        if (name.node != Node::Name || !name.qualifier.empty() ||
            values::findIntrinsic(name.text) == nullptr) {
            return false;
        }
        const auto own = evaluation_.names().besideIntrinsic(name.text);
        const auto like =
            own && own->isData() ? values::absentValue(symbols::Type::of(own->die, own->image), {}) : Value();
        return !(own && own->isProcedure()) && !like.isArray() && !like.is(Category::Character);
    }

    Number inquire(const Expression& call) {
        const auto& name = call.operands[0].text;
        const auto second =
            call.operands.size() == 3 ? number(call.operands[2]).term.constant() : std::nullopt;
        const auto answer = call.operands.size() == 2 || second
                                ? inquiry(name, object(call.operands[1]), second)
                                : std::nullopt;
        if (!answer) {
            refusePart(text_, call);
        }
        if (name == "size" || name.ends_with("bound")) {
            return convert({values::Element::of(Category::Integer, 8), *answer},
                           values::Element::of(Category::Integer, evaluation_.defaults().integer));
        }
        return {values::Element::of(Category::Logical, 4), *answer};
    }

    Number intrinsic(const Expression& call) {
        const auto& name = call.operands[0].text;
        if (isInquiry(name)) {
            return inquire(call);
        }
        std::vector<Number> arguments;
        std::vector<values::Argument> samples;
        for (const auto& argument : std::span(call.operands).subspan(1)) {
            const bool keyword = argument.node == Node::Keyword && argument.text == "kind";
            const auto& written = keyword ? argument.operands[0] : argument;
            const auto known = constant(written);
            arguments.push_back(number(written));
            samples.push_back({keyword ? "kind" : "", known ? *known : sampleOf(arguments.back())});
        }
        const auto result = values::callIntrinsic(name, samples, evaluation_.defaults()).element;
        const auto term = elementalIntrinsic(name, arguments, result);
        if (!term) {
            refusePart(text_, call);
        }
        return {result, *term};
    }

    Number unary(const Expression& node) {
        if (node.text != ".not." && node.text != "-" && node.text != "+") {
            refusePart(text_, node);
        }
        const auto operand = number(node.operands[0]);
        const auto type = values::applyUnary(node.text, sampleOf(operand)).element;
        return node.text == ".not." ? Number{type, isZero(truthOf(operand))}
               : node.text == "-"   ? negated(convert(operand, type))
                                    : calculate('-', convert(operand, type), {type, 0});
    }

    // As in the ordinary evaluator, a logical counts as 0 or 1.
    static Number asNumeric(const Number& number) {
        return number.type.is(Category::Logical)
                   ? Number{values::Element::of(Category::Integer, 4), truthOf(number)}
                   : number;
    }

    Number binary(const Expression& node) {
        const auto& sign = node.text;
        const auto left = asNumeric(number(node.operands[0]));
        const auto right = asNumeric(number(node.operands[1]));
        const auto logical = values::Element::of(Category::Logical, 4);
        if (sign.starts_with('.')) {
            const auto first = truthOf(left);
            const auto second = truthOf(right);
            return {logical, sign == ".and."   ? both(first, second)
                             : sign == ".or."  ? choose(first, 1, second)
                             : sign == ".eqv." ? equal(first, second)
                                               : isZero(equal(first, second))};
        }
        const auto exponent = sign == "**" && !right.isReal() ? right.term.constant() : std::nullopt;
        const bool compares = sign.find_first_of("<>=") != std::string::npos;
        if (!left.type.isNumber() || !right.type.isNumber() ||
            !(compares || exponent || (sign.size() == 1 && sign.find_first_of("+-*/") == 0))) {
            refusePart(text_, node);
        }
        const auto type = values::commonType(left.type, right.type);
        return exponent   ? wholePower(convert(left, type), *exponent)
               : compares ? Number{logical, compare(sign, convert(left, type), convert(right, type))}
                          : calculate(sign.front(), convert(left, type), convert(right, type));
    }

    const Site& site_;
    std::string_view text_;
    std::shared_ptr<SiteFrame> frame_;
    values::Objects objects_;
    values::Evaluation evaluation_;
    symbols::Activation activation_;
};

} // namespace

Number compileFortran(const Site& site, std::string_view text) {
    return FortranCompiler(site, text).whole();
}

} // namespace rankdbg::filters
