// Compiles the plain part of C and C++, with the meaning that GDB and mi/python give it.

#include "filters/c_arithmetic.hpp"
#include "filters/compiler.hpp"
#include "symbols/c_names.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::filters {
namespace {

// The library names its bases' members again by `using`, which would leave memberInC in doubt.
std::optional<symbols::Member> libraryMember(const symbols::Type& record, std::string_view name,
                                             int depth = 0) {
    constexpr int deepest = 8;
    for (const auto& member : depth < deepest ? record.members() : std::vector<symbols::Member>()) {
        auto found = member.die.name() == name                ? std::optional(member)
                     : member.die.tag() == DW_TAG_inheritance ? libraryMember(member.type, name, depth + 1)
                                                              : std::nullopt;
        if (found && found->offset && member.offset) {
            found->offset = *found->offset + (found->die == member.die ? 0 : *member.offset);
            return found;
        }
    }
    return std::nullopt;
}

// The elements of a std::vector, std::array or std::valarray of libstdc++, as an array.
std::optional<Object> elementsOfContainer(const symbols::Activation& activation, const Object& container) {
    const auto& type = container.type;
    const auto part = [&](const Object& owner, const std::string& name) {
        const auto member = libraryMember(owner.type, name);
        if (!member) {
            refuse(fmt::format("Only the debugger can read a {}.",
                               type.name().substr(0, type.name().find('<'))));
        }
        return componentOf(activation, owner, *member);
    };
    if (type.kind() != symbols::Type::Kind::Record || !symbols::isInStd(type)) {
        return std::nullopt;
    }
    if (type.name().starts_with("array<")) {
        return part(container, "_M_elems");
    }
    const bool vector = type.name().starts_with("vector<");
    if (!vector && !type.name().starts_with("valarray<")) {
        return std::nullopt;
    }
    const auto start = vector ? part(part(container, "_M_impl"), "_M_start") : part(container, "_M_data");
    const auto size = start.type.target().size();
    if (start.type.kind() != symbols::Type::Kind::Pointer || size <= 0) {
        return std::nullopt;
    }
    const auto first = start.value().term;
    auto count =
        (vector ? part(part(container, "_M_impl"), "_M_finish") : part(container, "_M_size")).value().term;
    if (const auto bytes = static_cast<std::uint64_t>(size); vector) {
        count = std::has_single_bit(bytes)
                    ? Term::of(Op::ShiftRightSigned, {count - first, std::countr_zero(bytes)})
                    : Term::of(Op::Divide, {count - first, size});
    }
    return Object{
        start.type.target(), Storage::inMemory(first), {{0, require(less(-1, count), count), size}}};
}

class CCompiler {
public:
    CCompiler(const Site& site, std::string_view text)
        : site_(site), text_(text), frame_(site), activation_(site.program, site.memory, frame_) {
        const auto scopes = activation_.scopes();
        const auto language =
            scopes.empty() ? 0 : scopes.back().origin().unit().number(DW_AT_language).value_or(0);
        if (language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
            language == DW_LANG_C11) {
            truth_ = values::Element::of(values::Category::Integer, 4);
        }
    }

    Number whole(symbols::Type& type) {
        const auto tree = syntax::parseC(text_);
        if (!tree) {
            refuse("Only GDB can read its syntax.");
        }
        requireShort(*tree);
        const auto lone = object(*tree);
        type = lone ? lone->type : symbols::Type();
        return number(*tree);
    }

private:
    using Expression = syntax::Expression;
    using Node = syntax::Node;
    using Kind = symbols::Type::Kind;

    Object named(const Expression& name) {
        const auto found = symbols::variableInC(activation_, name.text);
        if (!found) {
            refuse(fmt::format("Only GDB can tell what {} means here, or it is optimized out.", name.text));
        }
        const auto variable = namedObject(name.text, [&] { return objectOf(activation_, found->die); });
        return found->isThis ? member(indexed(variable, 0, name), name) : variable;
    }

    Object member(const Object& owner, const Expression& node) {
        const auto found =
            owner.type.kind() == Kind::Record ? symbols::memberInC(owner.type, node.text) : std::nullopt;
        if (!found) {
            refusePart(text_, node);
        }
        return componentOf(activation_, owner, *found);
    }

    Object indexed(Object whole, const Term& index, const Expression& node) {
        if (!whole.dimensions.empty()) { // C checks no bounds
            const auto stride = whole.dimensions.back().stride;
            whole.dimensions.pop_back();
            return {whole.type, whole.existing().at(index * stride), whole.dimensions};
        }
        if (const auto target = whole.type.target(); whole.type.kind() == Kind::Pointer) {
            auto found = objectAt(activation_, target, whole.value().term);
            const auto* row = found.dimensions.empty() ? nullptr : &found.dimensions.back();
            const auto size = row == nullptr ? target.size() : row->stride * row->extent.value_or(0);
            if (size.constant() != 0) {
                found.storage = found.storage.at(index * size);
                return found;
            }
        }
        const auto elements =
            node.node == Node::Index ? elementsOfContainer(activation_, whole) : std::nullopt;
        if (!elements) {
            refusePart(text_, node);
        }
        return elements->element(index);
    }

    // The elements of the container whose method this calls.
    std::optional<Object> ownerOfMethod(const Expression& call,
                                        std::initializer_list<std::string_view> names) {
        const auto& callee = call.operands[0];
        const auto owner = callee.node == Node::Member && callee.qualifier == "." &&
                                   std::ranges::count(names, callee.text) > 0
                               ? object(callee.operands[0])
                               : std::nullopt;
        return owner && owner->dimensions.empty() ? elementsOfContainer(activation_, *owner) : std::nullopt;
    }

    Term index(const Expression& node) {
        const auto found = number(node);
        if (found.isReal() || found.type.is(values::Category::Pointer)) {
            refusePart(text_, node);
        }
        return found.term;
    }

    // Nothing for what is computed.
    std::optional<Object> object(const Expression& node) {
        if (node.node == Node::Name) {
            return symbols::enumeratorInC(activation_, node.text) ? std::nullopt : std::optional(named(node));
        }
        if (node.node == Node::Apply && node.operands.size() <= 2) {
            const bool given = node.operands.size() == 2;
            const auto elements =
                given ? ownerOfMethod(node, {"at"}) : ownerOfMethod(node, {"front", "back"});
            return !elements ? std::nullopt
                             : std::optional(elements->element(
                                   given ? index(node.operands[1])
                                   : node.operands[0].text == "front"
                                       ? 0
                                       : elements->dimensions.back().extent.value_or(0) - 1));
        }
        const bool star = node.node == Node::Unary && node.text == "*";
        if (!star && node.node != Node::Member && node.node != Node::Index &&
            node.node != Node::Parentheses) {
            return std::nullopt;
        }
        auto inner = object(node.operands[0]);
        if (node.node == Node::Parentheses) {
            return inner;
        }
        if (!inner) {
            refusePart(text_, node);
        }
        if (node.node != Node::Member || node.qualifier == "->") {
            inner = indexed(*inner, node.node == Node::Index ? index(node.operands[1]) : 0, node);
        }
        return node.node == Node::Member ? member(*inner, node) : inner;
    }

    Number number(const Expression& node) {
        if (const auto found = object(node)) {
            auto value = found->value();
            if (found->type.die().tag() == DW_TAG_enumeration_type) { // its sign depends on GDB's release
                value.term = require(less(-1, value.term), value.term);
            }
            return value;
        }
        const auto result = computed(node);
        if (!result) {
            refusePart(text_, node);
        }
        return *result;
    }

    std::optional<Number> computed(const Expression& node) {
        const auto& operands = node.operands;
        switch (node.node) {
        case Node::Integer:
        case Node::Real:
            return literalOfC(node.text, node.node == Node::Real);
        case Node::Logical:
            return Number{truth_, node.text == "true" ? 1 : 0};
        case Node::Name:
            return literalOfC(std::to_string(symbols::enumeratorInC(activation_, node.text).value_or(0)),
                              false);
        case Node::Dollar: {
            const auto fact =
                node.text == "rank" || node.text == "size" ? site_.variable(node.text) : std::nullopt;
            return fact ? std::optional(Number::of(*fact)) : std::nullopt;
        }
        case Node::Parentheses:
            return number(operands[0]);
        case Node::Cast: {
            const auto type = builtInTypeOfC(node.text);
            return type ? std::optional(castInC(promoted(number(operands[0])), *type)) : std::nullopt;
        }
        case Node::Unary:
            return unary(node);
        case Node::Binary:
            return binary(node);
        case Node::Conditional: { // GDB gives the chosen one as it is, so both must have one type
            const auto ifSo = number(operands[1]);
            const auto otherwise = number(operands[2]);
            return ifSo.type.sameAs(otherwise.type) && ifSo.hasSign() == otherwise.hasSign() &&
                           ifSo.size() >= 4
                       ? std::optional(Number{
                             ifSo.type, choose(truthOf(number(operands[0])), ifSo.term, otherwise.term)})
                       : std::nullopt;
        }
        case Node::Apply:
            return call(node);
        default:
            return std::nullopt;
        }
    }

    std::optional<Number> unary(const Expression& node) {
        if (node.text.size() != 1 || node.text.find_first_of("!-+~") != 0) {
            return std::nullopt;
        }
        const auto operand = promoted(number(node.operands[0]));
        if (node.text == "~") {
            return operand.isReal() ? std::nullopt
                                    : std::optional(Number::ofBits(operand.type, Term(-1) - operand.term));
        }
        // GDB negates by subtracting from zero, which gives no -0.
        return node.text == "!"   ? Number{truth_, isZero(truthOf(operand))}
               : node.text == "-" ? calculate('-', {operand.type, 0}, operand)
                                  : operand;
    }

    std::optional<Number> binary(const Expression& node) {
        const auto left = number(node.operands[0]);
        const auto right = number(node.operands[1]);
        if (node.text == "&&" || node.text == "||") {
            return Number{truth_, node.text == "&&" ? both(truthOf(left), truthOf(right))
                                                    : choose(truthOf(left), 1, truthOf(right))};
        }
        return operatorOfC(node.text, left, right, truth_);
    }

    std::optional<Number> call(const Expression& node) {
        const auto& callee = node.operands[0];
        if (const auto elements =
                node.operands.size() == 1 ? ownerOfMethod(node, {"size", "empty"}) : std::nullopt) {
            const auto count = elements->dimensions.back().extent.value_or(0);
            return callee.text == "empty" ? Number{truth_, isZero(count)}
                                          : Number{builtInTypeOfC("size_t").value_or(truth_), count};
        }
        const auto ofLibrary = [&](const std::vector<Number>& arguments) {
            return callee.node == Node::Name && !symbols::isProgramsOwnInC(activation_, callee.text)
                       ? functionOfC(callee.text, arguments, truth_)
                       : std::nullopt;
        };
        if (node.operands.size() != 2 || !ofLibrary({{truth_, 0}})) {
            refuse(fmt::format("It calls {}.", callee.in(text_)));
        }
        return ofLibrary({number(node.operands[1])});
    }

    const Site& site_;
    std::string_view text_;
    SiteFrame frame_;
    symbols::Activation activation_;
    values::Element truth_ = values::Element::of(values::Category::Logical, 1);
};

} // namespace

Number compileC(const Site& site, std::string_view text, symbols::Type& type) {
    return CCompiler(site, text).whole(type);
}

} // namespace rankdbg::filters
