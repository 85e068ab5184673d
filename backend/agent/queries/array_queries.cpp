// `stats`, `slice` and the pieces of `dump` and `compare`, on an array of numbers in either language.

#include "agent/evaluation/c_array.hpp"
#include "agent/evaluation/fortran_frame.hpp"
#include "values/statistics.hpp"

#include "agent/queries/queries.hpp"
#include <fmt/format.h>

namespace rankdbg::agent {
namespace {

using values::Category;
using values::Value;

struct Numbers {
    Value array;
    std::optional<CArray> inC;

    [[nodiscard]] std::string subscriptsOf(std::int64_t number) const {
        return inC ? inC->subscriptsOf(number)
                   : fmt::format("({})", fmt::join(array.subscriptsOf(number), ","));
    }

    // The dimensions are in the order of the subscripts.
    [[nodiscard]] ArrayData header() const {
        ArrayData data{.dtype = array.element.dtype(), .shape = array.shape(), .fortranOrder = !inC};
        if (data.dtype.empty()) {
            symbols::invalid(
                fmt::format("NumPy has no {}. Convert it, as in real(a, 8).", array.element.name()));
        }
        data.dtype = inC && array.is(Category::Logical) ? "b1" : data.dtype;
        for (std::size_t i = 0; i < std::max(array.subscripts.size(), array.dimensions.size()); ++i) {
            const auto along =
                array.subscripts.empty() ? values::Subscript{array.dimensions[i].lower} : array.subscripts[i];
            if (!along.fixed) {
                data.first.push_back(along.first);
                data.step.push_back(along.step);
            }
        }
        if (inC) {
            std::ranges::reverse(data.shape);
        }
        return data;
    }
};

Numbers numbersOf(Frames& frames, const std::string& expression) {
    if (frames.fortran == nullptr) {
        const auto found = CArray::find(frames.c, frames.forGdb(expression));
        if (!found) {
            symbols::invalid(
                "It is not an array or a contiguous container. For a pointer, write p[0]@COUNT.");
        }
        return {found->numbers(frames.c, frames.memory), found};
    }
    const auto array = frames.fortran->value(expression);
    array.requirePresent();
    if (!array.isArray()) {
        symbols::invalid("It is not an array.");
    }
    if (!array.element.isNumber() && !array.is(Category::Logical)) {
        symbols::invalid("Its elements are not numbers. For a derived type, name a component, as in a%x.");
    }
    static_cast<void>(array.checkedCount());
    return {array};
}

// Leaves out every other element of the longest dimension, until few enough are left.
Value thinned(const Value& array, ArrayData& data, std::int64_t most) {
    std::vector<values::Selector> selectors(data.shape.size());
    const auto count = [&] { return data.shape.front() * (data.shape.size() > 1 ? data.shape.back() : 1); };
    while (count() > most) {
        const auto longest =
            static_cast<std::size_t>(std::ranges::max_element(data.shape) - data.shape.begin());
        auto& step = selectors[data.fortranOrder ? longest : data.shape.size() - 1 - longest].step;
        step = 2 * step.value_or(1);
        data.shape[longest] = (data.shape[longest] + 1) / 2;
        data.step[longest] *= 2;
    }
    return values::section(array, selectors);
}

} // namespace

Task<Result<ArraySummary>> answer(AskedRank asked, command::Stats query) {
    return inFrame<ArraySummary>(asked, [query = std::move(query)](Frames& frames) {
        const auto numbers = numbersOf(frames, query.expression);
        const auto name = [&](std::int64_t number) { return numbers.subscriptsOf(number); };
        return ArraySummary{values::statisticsOf(numbers.array, name)};
    });
}

Task<Result<ArraySection>> answer(AskedRank asked, command::Slice query) {
    return inFrame<ArraySection>(asked, [query = std::move(query)](Frames& frames) {
        const auto numbers = numbersOf(frames, query.expression);
        auto data = numbers.header();
        if (data.shape.size() > 2) {
            symbols::invalid(fmt::format("It has {} dimensions. Fix all but two, as in {}.",
                                         data.shape.size(), data.fortranOrder ? "a(:,:,1)" : "a[0]"));
        }
        const auto bytes = thinned(numbers.array, data, query.most).bytes();
        for (std::size_t at = 0; at < bytes.size(); at += numbers.array.elementSize()) {
            data.values.push_back(formatNumber(data.dtype, bytes.data() + at));
        }
        return ArraySection{std::move(data)};
    });
}

Task<Result<wire::answer::ArrayPiece>> answer(AskedRank asked, wire::query::ReadArray query) {
    return inFrame<wire::answer::ArrayPiece>(asked, [query = std::move(query)](Frames& frames) {
        const auto numbers = numbersOf(frames, query.expression);
        auto data = numbers.header();
        const bool turned = query.byRows && std::exchange(data.fortranOrder, false);
        const auto array = turned ? values::transposed(numbers.array) : numbers.array;
        const auto count = std::max<std::int64_t>(std::min(query.count, array.count() - query.first), 0);
        std::string bytes(static_cast<std::size_t>(count) * array.elementSize(), '\0');
        array.read(query.first, count, bytes.data());
        return wire::answer::ArrayPiece{std::move(data), std::move(bytes)};
    });
}

} // namespace rankdbg::agent
