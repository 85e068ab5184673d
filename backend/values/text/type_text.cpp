#include "values/text/type_text.hpp"

#include "base/text.hpp"
#include "values/compilers/gfortran.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using Kind = symbols::Type::Kind;

std::string nameOf(const Value& value, bool lengthKnown) {
    auto name = value.element.name();
    if (value.is(Category::Character) && !lengthKnown) {
        return "character(len=:)";
    }
    if (!value.polymorphic) {
        return name;
    }
    return value.is(Category::Record) ? "class" + name.substr(name.find('(')) : "class(*) holding " + name;
}

std::string boundsText(std::optional<std::int64_t> lower, const std::string& upper) {
    return !lower ? ":" : *lower == 1 ? upper : fmt::format("{}:{}", *lower, upper);
}

std::string inParentheses(const std::vector<std::string>& bounds) {
    return bounds.empty() ? "" : " (" + join(bounds, ",") + ')';
}

} // namespace

std::string typeOf(const Value& value) {
    if (value.is(Category::Procedure)) {
        return signatureOf(value.element.type);
    }
    const bool present = value.absence == Absence::None;
    std::vector<std::string> bounds;
    bounds.reserve(value.dimensions.size());
    for (const auto& along : value.dimensions) {
        bounds.push_back(boundsText(present && along.lowerKnown ? std::optional(along.lower) : std::nullopt,
                                    along.open ? "*" : decimal(Int{along.lower} + along.extent - 1)));
    }
    return nameOf(value, present || value.element.size > 0) + inParentheses(bounds) +
           (present ? "" : ", " + describe(value.absence));
}

std::string declaredType(const symbols::Type& type) {
    if (gfortran::isUndescribedArray(type)) {
        return "array";
    }
    const auto value = absentValue(type, Absence::NotPresent);
    std::vector<std::string> bounds(value.dimensions.size(), ":");
    const auto subranges = type.subranges();
    for (std::size_t i = 0; i < subranges.size() && i < bounds.size(); ++i) {
        const auto lower = subranges[i].has(DW_AT_lower_bound) ? subranges[i].number(DW_AT_lower_bound) : 1;
        const auto upper = subranges[i].number(DW_AT_upper_bound);
        const auto count = subranges[i].number(DW_AT_count);
        if (lower && (upper || count)) {
            bounds[i] = boundsText(lower, decimal(upper ? Int{*upper} : Int{*lower} + count.value_or(0) - 1));
        }
    }
    // The debug information does not tell an allocatable scalar from a pointer.
    const bool either = type.kind() == Kind::Pointer && !value.is(Category::Pointer);
    const auto* attribute = type.die().has(DW_AT_allocated)    ? ", allocatable"
                            : type.die().has(DW_AT_associated) ? ", pointer"
                            : either                           ? ", pointer or allocatable"
                                                               : "";
    return nameOf(value, value.element.size > 0) + attribute + inParentheses(bounds);
}

std::string definitionOf(const symbols::Type& record) {
    auto text = "type " + toLower(record.name());
    for (const auto& member : componentsOf(record)) {
        text += fmt::format("\n    {} :: {}", declaredType(member.type), member.name);
    }
    return text + "\nend type";
}

std::string signatureOf(const symbols::Type& procedure) {
    std::vector<std::string> arguments;
    for (const auto& child : procedure.die().children()) {
        if (child.tag() == DW_TAG_formal_parameter && !symbols::isArtificial(child.name())) {
            arguments.push_back(declaredType(symbols::Type::of(child, procedure.image())));
        }
    }
    return fmt::format("{} ({})",
                       procedure.target().kind() == Kind::Void ? "void" : declaredType(procedure.target()),
                       arguments.empty() ? "void" : join(arguments, ", "));
}

} // namespace rankdbg::values
