#include "values/casts.hpp"

#include "base/text.hpp"
#include "values/designator.hpp"
#include "values/pointers.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using syntax::Expression;
using syntax::Node;

std::optional<Element> typeWithoutKind(const std::string& words, const DefaultKinds& defaults) {
    const std::map<std::string_view, std::pair<Category, int>> types = {
        {"integer", {Category::Integer, defaults.integer}},
        {"logical", {Category::Logical, defaults.integer}},
        {"real", {Category::Real, defaults.real}},
        {"complex", {Category::Complex, defaults.real}},
        {"single precision", {Category::Real, defaults.real}},
        {"single complex", {Category::Complex, defaults.real}},
        {"double precision", {Category::Real, defaults.doublePrecision}},
        {"double complex", {Category::Complex, defaults.doublePrecision}},
        {"char", {Category::Integer, 1}},
        {"short", {Category::Integer, 2}},
        {"int", {Category::Integer, 4}},
        {"long", {Category::Integer, 8}},
        {"float", {Category::Real, 4}},
        {"double", {Category::Real, 8}}};
    const auto found = types.find(words);
    return words == "character"   ? std::optional(Element::text(1))
           : found == types.end() ? std::nullopt
                                  : std::optional(Element::of(found->second.first, found->second.second));
}

// GDB's real_8 is real(8).
std::pair<std::string, std::optional<int>> withoutKindSuffix(const std::string& words) {
    const auto mark = words.find('_');
    const auto kind = mark == std::string::npos ? std::nullopt : parseInt(words.substr(mark + 1));
    return {kind ? words.substr(0, mark) : words, kind};
}

// As in C, an integer that does not fit keeps its low bits.
Value narrowed(const Value& value, const Element& to) {
    return elemental({value}, to, [from = value.element, to](const char* const* in, char* out) {
        to.storeBits(out, static_cast<Bits>(from.load(in[0])));
    });
}

Value castTo(Objects& objects, const Value& value, const Value& type) {
    const Element& to = type.element;
    value.requirePresent();
    const bool whole =
        value.is(Category::Integer) || value.is(Category::Pointer) || value.is(Category::Procedure);
    if (to.is(Category::Pointer)) {
        if (!whole || value.isArray()) {
            invalid("Only one address can be cast to a pointer. For a variable's, write &x.");
        }
        auto pointer = narrowed(value, to);
        pointer.pointee = type.pointee;
        return pointer;
    }
    if (to.is(Category::Record) && value.is(Category::Record) && !value.isArray() &&
        !to.sameAs(value.element)) {
        return objects.component(value, toLower(to.type.name())); // its parent type
    }
    if (whole && (to.is(Category::Integer) || to.sameAs(Element::text(1)))) {
        return narrowed(value, to);
    }
    const bool counted = value.is(Category::Logical) && to.isNumber();
    auto result = converted(counted ? converted(value, Element()) : value, to);
    result.variable = false;
    return result;
}

} // namespace

bool isBuiltInType(const std::string& words) {
    return words == "void" || typeWithoutKind(withoutKindSuffix(words).first, {});
}

std::optional<Element> builtInType(const std::string& words, const std::optional<Argument>& selector,
                                   const DefaultKinds& defaults) {
    const auto [name, suffix] = withoutKindSuffix(words);
    auto type = typeWithoutKind(name, defaults);
    if (!type || (!selector && !suffix)) {
        return type;
    }
    const auto number = selector ? selector->value.asIndex("A kind or length") : suffix.value_or(0);
    const auto keyword = selector ? selector->keyword : "";
    if (type->is(Category::Character)) {
        if (keyword == "kind" && number != 1 && number != 4) {
            invalid("The kinds of character are 1 and 4.");
        }
        return keyword == "kind" ? Element::text(1, static_cast<int>(number))
                                 : Element::text(std::max<std::int64_t>(number, 0));
    }
    // complex*16 counts the bytes of both parts. Only GDB has a complex*4, which is its complex(4).
    const bool both = type->is(Category::Complex) && keyword == "*" && number != 4;
    return Element::of(type->category, both ? number / 2 : number);
}

std::optional<Value> writtenType(Evaluation& evaluation, const Expression& type) {
    const bool wrapped = type.text == "type" && !type.operands.empty(); // type(cell)
    const auto& name = wrapped ? type.operands[0].text : type.text;
    const auto selector = wrapped || type.operands.empty()
                              ? std::nullopt
                              : std::optional(argumentOf(evaluation, type.operands[0]));
    std::optional<Value> written;
    if (const auto declared = selector ? std::nullopt : evaluation.names().declaredType(name)) {
        if (declared->kind() == symbols::Type::Kind::Array) {
            invalid(fmt::format("{} is an array of C, which no cast can have here.", name));
        }
        written = Value{.element = absentValue(*declared, Absence::NotPresent).element};
    } else if (const auto element = builtInType(name, selector, evaluation.defaults())) {
        written = Value{.element = *element};
    } else if (name != "void") {
        invalid(fmt::format("A syntax error in expression: {} stands where a cast has a type, and is none.",
                            name));
    }
    for (auto stars = type.qualifier.size(); stars > 0; --stars) {
        written = written ? pointerLike(*written, 0) : Value::pointer(0);
    }
    return written;
}

std::optional<Value> castValue(Evaluation& evaluation, const Expression& cast) {
    const auto type = writtenType(evaluation, cast.operands[0]);
    const Expression& operand = cast.operands[1];
    const auto bare = evaluation.names().withoutDebugInformation(operand);
    std::optional<Value> value;
    if (!bare) {
        value = type ? evaluation.value(operand) : evaluation.valueOrNothing(operand);
    } else if (operand.node == Node::Apply) {
        const auto result = type ? std::optional(type->element) : std::nullopt;
        value = evaluation.run(
            prepareBareCall(evaluation.names().addressOf(*bare), result, argumentsOf(evaluation, operand)));
    } else if (bare->second.type == STT_FUNC) {
        value = Value::pointer(evaluation.names().addressOf(*bare));
    } else if (type) {
        if (type->element.size > static_cast<std::int64_t>(bare->second.size) && bare->second.size > 0) {
            invalid(fmt::format("{} has {} bytes, and so is no {}.", operand.text, bare->second.size,
                                type->element.name()));
        }
        return targetOf(evaluation.objects(), pointerLike(*type, evaluation.names().addressOf(*bare)));
    }
    return type && value ? std::optional(castTo(evaluation.objects(), *value, *type)) : std::nullopt;
}

} // namespace rankdbg::values
