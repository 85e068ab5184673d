#include "values/assignment.hpp"

#include "values/elemental.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

// Two objects that shared an allocation would both free it. A scalar pointer looks like an allocatable.
bool mayOwnMemory(const symbols::Type& type, int depth) {
    using Kind = symbols::Type::Kind;
    constexpr int deepest = 32;
    const auto kind = type.kind();
    if (depth > deepest || kind == Kind::Undescribed || type.name().starts_with("__class_")) {
        return true;
    }
    if (kind == Kind::Array) {
        return type.die().has(DW_AT_allocated) ||
               (!type.die().has(DW_AT_associated) && mayOwnMemory(type.target(), depth + 1));
    }
    if (kind == Kind::Pointer) {
        return type.die().isFortran() && type.target().kind() != Kind::Void &&
               type.target().kind() != Kind::Procedure;
    }
    return std::ranges::any_of(type.members(),
                               [&](const auto& member) { return mayOwnMemory(member.type, depth + 1); });
}

void requireAssignable(const Value& target, const Value& source) {
    target.requirePresent();
    source.requirePresent();
    if (!target.variable) {
        invalid("The left side of = is not a variable. To compare, write ==.");
    }
    if (source.isArray() && !target.isArray()) {
        invalid(fmt::format("An array of shape {} cannot be assigned to a scalar.",
                            describeShape(source.shape())));
    }
    requireConformable(target, source);
    if (target.is(Category::Record) && mayOwnMemory(target.element.type, 0)) {
        invalid("It has allocatable or pointer components, which only the program can copy. Assign each "
                "component.");
    }
    if (target.is(Category::Character) && target.indirect && !target.isArray() &&
        source.element.size / source.element.kind > target.element.size / target.element.kind) {
        unavailable(fmt::format("It is allocated as {}, and only the program can make it longer.",
                                target.element.name()));
    }
}

} // namespace

void assign(const Value& target, const Value& source) {
    constexpr std::int64_t mostBytes = 1 << 20;
    requireAssignable(target, source);
    const auto count = target.checkedCount();
    const auto size = std::max<std::int64_t>(target.element.size, 1);
    auto bytes = converted(source, target.element).bytes(); // whole, since the two sides may overlap
    const bool rows = target.isArray() && !target.scattered && target.dimensions.front().stride == size;
    const auto row = target.isContiguous() ? count : rows ? target.dimensions.front().extent : 1;
    const auto longest = std::clamp<std::int64_t>(mostBytes / size, 1, std::max<std::int64_t>(row, 1));
    if (!source.isArray()) {
        const auto one = bytes;
        for (std::int64_t i = 1; i < longest; ++i) {
            bytes += one;
        }
    }
    for (std::int64_t number = 0; target.scattered && number < count; ++number) {
        target.memory->load<char>(target.addressOf(number));
    }
    for (std::int64_t done = 0, run = 0; done < count && target.element.size > 0; done += run) {
        run = std::min(longest, row - done % row);
        const auto from = static_cast<std::size_t>(source.isArray() ? done * size : 0);
        target.memory->write(target.addressOf(done),
                             std::string_view(bytes).substr(from, static_cast<std::size_t>(run * size)));
    }
}

} // namespace rankdbg::values
