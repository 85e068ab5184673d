#include "values/c_numbers.hpp"

#include "base/text.hpp"
#include "symbols/c_names.hpp"
#include "values/pointers.hpp"
#include "values/text/scalar_text.hpp"

namespace rankdbg::values {
namespace {

struct CObject {
    Value value;
    symbols::Type type; // of an array, that of its elements
};
using MaybeCObject = std::optional<CObject>;

MaybeCObject typedInC(const Value& value, symbols::Type type) {
    using Kind = symbols::Type::Kind;
    constexpr int deepest = 32; // a damaged file can hold a ring of types
    for (int depth = 0; depth < deepest && (type.kind() == Kind::Reference || type.kind() == Kind::Array);
         ++depth) {
        type = type.target();
    }
    // An optimised pointer may be described only by what it points to.
    const bool agree = value.is(Category::Pointer) == (type.kind() == Kind::Pointer);
    return value.absence == Absence::None && agree ? MaybeCObject({value, type}) : std::nullopt;
}

bool isPlainNumber(const CObject& object) {
    // GDB shows any other byte of a bool as its number.
    return !object.value.isArray() && values::isPlainNumber(object.type) &&
           (!object.value.is(Category::Logical) ||
            static_cast<unsigned char>(object.value.bytes().front()) <= 1);
}

// An index outside an array's bounds is left to GDB.
MaybeCObject elementInC(Objects& objects, const MaybeCObject& whole, std::optional<std::int64_t> index) {
    if (!whole || !index) {
        return std::nullopt;
    }
    auto value = whole->value;
    if (value.isArray()) {
        const auto along = value.dimensions.back();
        value.dimensions.pop_back();
        value.address += static_cast<Address>(*index) * static_cast<Address>(along.stride);
        return *index >= 0 && *index < along.extent ? MaybeCObject({value, whole->type}) : std::nullopt;
    }
    if (!hasTarget(value)) {
        return std::nullopt;
    }
    const auto moved =
        *index == 0 ? value : pointerArithmetic("+", value, Value::integer(*index, 8)).value_or(value);
    return typedInC(targetOf(objects, moved), whole->type.target());
}

MaybeCObject partInC(Objects& objects, const MaybeCObject& owner, const std::string& name) {
    const bool record = owner && owner->value.is(Category::Record) && !owner->value.isArray();
    const auto member = record ? symbols::memberInC(owner->type, name) : std::nullopt;
    return member ? typedInC(objects.component(owner->value, *member), member->type) : std::nullopt;
}

MaybeCObject objectInC(Objects& objects, const syntax::Expression& node);

std::optional<std::int64_t> indexInC(Objects& objects, const syntax::Expression& node) {
    if (node.node == syntax::Node::Integer) { // 010 is eight
        return node.text.size() > 1 && node.text[0] == '0' ? std::nullopt : parseInt(node.text);
    }
    const auto index = objectInC(objects, node);
    return index && isPlainNumber(*index) ? std::optional(index->value.asIndex("An index")) : std::nullopt;
}

MaybeCObject objectInC(Objects& objects, const syntax::Expression& node) {
    using syntax::Node;
    if (node.node == Node::Name) {
        const auto& activation = objects.scope().activation();
        const auto found = symbols::variableInC(activation, node.text);
        const auto variable = found ? typedInC(objects.valueOf({found->die, activation.image()}),
                                               symbols::Type::of(found->die, activation.image()))
                                    : std::nullopt;
        return found && found->isThis ? partInC(objects, elementInC(objects, variable, 0), node.text)
                                      : variable;
    }
    const bool star = node.node == Node::Unary && node.text == "*";
    if (!star && node.node != Node::Member && node.node != Node::Index && node.node != Node::Parentheses) {
        return std::nullopt;
    }
    auto inner = objectInC(objects, node.operands[0]);
    if (node.node == Node::Index) {
        return elementInC(objects, inner, inner ? indexInC(objects, node.operands[1]) : std::nullopt);
    }
    if (star || node.qualifier == "->") {
        inner = elementInC(objects, inner, 0);
    }
    return node.node == Node::Member ? partInC(objects, inner, node.text) : inner;
}

} // namespace

std::optional<Value> plainNumber(Objects& objects, const syntax::Expression& node) {
    return symbols::attempt([&] {
               const auto object = objectInC(objects, node);
               return object && isPlainNumber(*object) ? std::optional(object->value.copy()) : std::nullopt;
           })
        .value_or(std::nullopt);
}

bool isPlainNumber(const symbols::Type& type) {
    const auto encoding =
        type.die().tag() == DW_TAG_base_type ? type.die().number(DW_AT_encoding).value_or(0) : 0;
    if (encoding == DW_ATE_boolean) {
        return type.size() == 1;
    }
    return (encoding == DW_ATE_signed || encoding == DW_ATE_unsigned || encoding == DW_ATE_float) &&
           (type.size() == 4 || type.size() == 8 || (type.size() == 2 && encoding != DW_ATE_float)) &&
           type.name() != "wchar_t";
}

std::string plainNumberText(const Element& type, const char* bytes) {
    if (type.is(Category::Logical)) {
        return *bytes != 0 ? "true" : "false";
    }
    return numberText(type, bytes, {});
}

} // namespace rankdbg::values
