#include "agent/scope.hpp"

#include "model/text.hpp"

#include <fmt/core.h>
#include <limits>

namespace rankdbg::agent {

// The ranks of one GDB share these variables, and several evaluations of one rank can overlap.
std::string Workspace::scratchVariable() {
    constexpr unsigned mostAtOnce = 4096;
    return fmt::format("$rankdbg_{}_{}", facts.rank.value, scratch++ % mostAtOnce);
}

std::vector<Axis> Item::dimensions() const {
    auto free = axes;
    std::erase_if(free, [](const Axis& axis) { return axis.fixed; });
    return free;
}

Result<std::vector<std::int64_t>> Item::shape() const {
    constexpr std::int64_t most = std::int64_t{1} << 44U;
    std::vector<std::int64_t> extents;
    std::int64_t count = 1;
    for (const auto& axis : dimensions()) {
        if (!axis.extent) {
            return fail("The size of an assumed-size array is unknown. Name a section, such as a(1:n).");
        }
        if (*axis.extent < 0 || __builtin_mul_overflow(count, *axis.extent, &count) || count > most) {
            return fail("Its size makes no sense: it is not initialised yet, or has been overwritten.");
        }
        extents.push_back(*axis.extent);
    }
    return extents;
}

std::int64_t elementCount(const std::vector<std::int64_t>& shape) {
    std::int64_t count = 1;
    for (const auto extent : shape) {
        count *= extent;
    }
    return count;
}

Offsets offsetsOf(std::int64_t number, const std::vector<std::int64_t>& shape, bool fortran) {
    Offsets offsets(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const auto dimension = fortran ? i : shape.size() - 1 - i;
        offsets[dimension] = number % shape[dimension];
        number /= shape[dimension];
    }
    return offsets;
}

std::string subscriptsOf(const Item& array, const Offsets& place, bool fortran) {
    std::vector<std::string> indices;
    indices.reserve(array.axes.size());
    auto offset = place.begin();
    for (const auto& axis : array.axes) {
        indices.push_back(std::to_string(axis.first + (axis.fixed ? 0 : *offset++ * axis.step)));
    }
    return fortran ? '(' + join(indices, ",") + ')' : '[' + join(indices, "][") + ']';
}

std::optional<mi::Address> addressIn(std::string_view value) {
    const auto at = value.find("0x");
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    return std::strtoull(std::string(value.substr(at, 18)).c_str(), nullptr, 16);
}

Task<Result<std::string>> Scope::evaluate(const std::string& text) {
    gdb().allowCalls(how_.calls);
    return gdb().evaluate(how_.context, text);
}

Task<Result<std::string>> Scope::print(const std::string& text) {
    gdb().allowCalls(how_.calls);
    return how_.format ? gdb().evaluateFormatted(how_.context, text, *how_.format) : evaluate(text);
}

Task<Result<std::string>> Scope::typeOf(const std::string& text, SharedTypes::Holds holdsForAll) {
    return how_.sharedAt ? workspace_.types.typeOf(how_.context, *how_.sharedAt, text, holdsForAll)
                         : gdb().typeOf(how_.context, text);
}

Task<Result<std::int64_t>> Scope::integer(std::string text) {
    if (const auto literal = parseIndex(text)) {
        co_return *literal;
    }
    const auto value = co_await evaluate("0 + (" + text + ')');
    if (const auto number = parseIndex(value.value_or(""))) {
        co_return *number;
    }
    co_return fail(value ? Error{fmt::format("An integer is needed here, not {}.", *value)} : value.error());
}

Task<Result<mi::Address>> Scope::addressOf(std::string text) {
    const auto value = co_await evaluate("&(" + text + ')');
    if (const auto address = addressIn(value.value_or(""))) {
        co_return *address;
    }
    co_return fail(value ? Error{"It is not in memory: " + *value} : value.error());
}

} // namespace rankdbg::agent
