#include "agent/evaluation/number_array.hpp"

#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fortran_frame.hpp"

#include <fmt/format.h>

namespace rankdbg::agent {
namespace {

values::Value numbersInFortran(FortranFrame& frame, const std::string& expression) {
    auto array = frame.value(expression);
    array.requirePresent();
    if (!array.isArray()) {
        symbols::invalid("It is not an array.");
    }
    if (!array.element.isNumber() && !array.is(values::Category::Logical)) {
        symbols::invalid("Its elements are not numbers. For a derived type, name a component, as in a%x.");
    }
    return array;
}

values::Value numbersInC(Frames& frames, const std::string& expression, std::optional<std::int64_t> wanted) {
    const auto own = frames.forGdb(expression);
    auto found = CArray::find(frames.c, own);
    if (!found && wanted) {
        found = CArray::find(frames.c, fmt::format("({})[0]@{}", own, *wanted));
    }
    if (!found) {
        symbols::invalid("It is not an array or a contiguous container. For a pointer, write p[0]@COUNT.");
    }
    return found->numbers(frames.c, frames.memory);
}

std::int64_t extentOf(Frames& frames, const std::string& text) {
    const auto value = frames.fortran != nullptr
                           ? frames.fortran->value(text)
                           : scalarFromGdb(frames.c, frames.c.located(frames.forGdb(text)));
    const auto extent = value.asIndex("An extent of the shape");
    if (extent < 1) {
        symbols::invalid(fmt::format("The extent {} is {}, and must be 1 or more.", text, extent));
    }
    return extent;
}

// The extents are in the order of memory.
values::Value reshaped(values::Value flat, const std::vector<std::int64_t>& extents, std::int64_t count,
                       bool fortran) {
    if (flat.dimensions.size() != 1) {
        symbols::invalid(fmt::format("Only a flat array takes a shape, and this has {} dimensions.",
                                     flat.dimensions.size()));
    }
    const auto along = flat.dimensions.front();
    if (!along.open && count > along.extent) {
        symbols::invalid(
            fmt::format("That shape has {} elements, but the array only {}.", count, along.extent));
    }
    flat.subscripts.clear();
    flat.dimensions = values::denseDimensions(extents, along.stride);
    for (auto& dimension : flat.dimensions) {
        dimension.lower = fortran ? 1 : 0;
    }
    return flat;
}

} // namespace

NumberArray NumberArray::of(Frames& frames, const std::string& expression,
                            const std::vector<std::string>& shape) {
    const bool fortran = frames.fortran != nullptr;
    std::vector<std::int64_t> extents;
    std::int64_t count = 1;
    for (const auto& text : shape) {
        extents.insert(fortran ? extents.end() : extents.begin(), extentOf(frames, text));
        if (__builtin_mul_overflow(count, fortran ? extents.back() : extents.front(), &count)) {
            symbols::invalid("That shape has more elements than any array.");
        }
    }
    auto array = fortran
                     ? numbersInFortran(*frames.fortran, expression)
                     : numbersInC(frames, expression, shape.empty() ? std::nullopt : std::optional(count));
    if (!shape.empty()) {
        array = reshaped(std::move(array), extents, count, fortran);
    }
    if (fortran) {
        static_cast<void>(array.checkedCount());
    } else if (!shape.empty() && !symbols::attempt([&] { return array.checkedCount(); })) {
        symbols::unavailable(
            fmt::format("That shape has {} elements, and the memory ends before the last.", count));
    }
    return {array, fortran};
}

std::string NumberArray::subscriptsOf(std::int64_t number) const {
    const auto indices = array.subscriptsOf(number);
    return fortran ? fmt::format("({})", fmt::join(indices, ","))
                   : fmt::format("[{}]", fmt::join(indices.rbegin(), indices.rend(), "]["));
}

ArrayData NumberArray::header() const {
    ArrayData data{.dtype = array.element.dtype(), .shape = array.shape(), .fortranOrder = fortran};
    if (data.dtype.empty()) {
        symbols::invalid(fmt::format("NumPy has no {}. Convert it, as in real(a, 8).", array.element.name()));
    }
    data.dtype = !fortran && array.is(values::Category::Logical) ? "b1" : data.dtype;
    for (std::size_t i = 0; i < std::max(array.subscripts.size(), array.dimensions.size()); ++i) {
        const auto along =
            array.subscripts.empty() ? values::Subscript{array.dimensions[i].lower} : array.subscripts[i];
        if (!along.fixed) {
            data.first.push_back(along.first);
            data.step.push_back(along.step);
        }
    }
    if (!fortran) {
        std::ranges::reverse(data.shape);
    }
    return data;
}

} // namespace rankdbg::agent
