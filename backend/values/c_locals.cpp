#include "values/c_locals.hpp"

namespace rankdbg::values {
namespace {

symbols::Die childNamed(const symbols::Die& scope, std::string_view name) {
    for (const auto& child : scope.children()) {
        if (child.name() == name) {
            return child;
        }
    }
    return {};
}

// A character, a bool and an enumerator have spellings of their own.
bool isPlainNumber(const symbols::Type& type) {
    const auto encoding =
        type.die().tag() == DW_TAG_base_type ? type.die().number(DW_AT_encoding).value_or(0) : 0;
    return (encoding == DW_ATE_signed || encoding == DW_ATE_unsigned || encoding == DW_ATE_float) &&
           (type.size() == 4 || type.size() == 8) && type.name() != "wchar_t";
}

} // namespace

std::optional<Value> localNumber(Objects& objects, std::string_view name) {
    const auto& activation = objects.scope().activation();
    for (const auto& scope : activation.scopes()) {
        const auto die = childNamed(scope, name);
        if (!die && !childNamed(scope.origin(), name)) {
            continue;
        }
        if (!die.own(DW_AT_location) || !isPlainNumber(symbols::Type::of(die, activation.image()))) {
            break;
        }
        const auto value = symbols::attempt([&] {
            return objects.valueOf({die, activation.image()}).copy();
        });
        return value ? std::optional(*value) : std::nullopt;
    }
    return std::nullopt;
}

} // namespace rankdbg::values
