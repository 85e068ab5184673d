// `stats`, `slice` and the pieces of `dump` and `compare`, on an array of numbers in either language.

#include "agent/evaluation/number_array.hpp"
#include "values/arrays/planes.hpp"
#include "values/arrays/statistics.hpp"
#include "values/sections.hpp"

#include "agent/queries/queries.hpp"
#include <fmt/core.h>

namespace rankdbg::agent {

Task<Result<ArraySummary>> answer(AskedRank asked, command::Stats query) {
    return inFrame<ArraySummary>(asked, query.expression, [query](Frames& frames) {
        const auto numbers = NumberArray::of(frames, query.expression, query.shape);
        const auto name = [&](std::int64_t number) { return numbers.subscriptsOf(number); };
        ArraySummary summary;
        summary.statistics =
            values::statisticsOf(numbers.array, name, query.locate ? &summary.landmarks.emplace() : nullptr);
        return summary;
    });
}

Task<Result<ArraySection>> answer(AskedRank asked, command::Slice query) {
    return inFrame<ArraySection>(asked, query.expression, [query](Frames& frames) {
        const auto view = query.view.value_or(ArrayView());
        const auto numbers = NumberArray::of(frames, query.expression, view.shape);
        const auto whole = numbers.header();
        if (whole.shape.size() > 2 && !query.view) {
            symbols::invalid(fmt::format("It has {} dimensions. Fix all but two, as in {}.",
                                         whole.shape.size(), whole.fortranOrder ? "a(:,:,1)" : "a[0]"));
        }
        auto plane = values::planeOf(numbers.array, whole, view, query.most);
        if (!query.view) {
            plane.view.reset();
        }
        return plane;
    });
}

Task<Result<wire::answer::ArrayPiece>> answer(AskedRank asked, wire::query::ReadArray query) {
    return inFrame<wire::answer::ArrayPiece>(asked, query.expression, [query](Frames& frames) {
        const auto numbers = NumberArray::of(frames, query.expression);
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
