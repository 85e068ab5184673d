#include "agent/data_queries.hpp"

#include "agent/inspection.hpp"
#include "agent/tally.hpp"
#include "model/numbers.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

struct OpenArray {
    std::unique_ptr<Scope> scope;
    Item item;
    ArrayLayout layout;

    [[nodiscard]] ArrayData header() const {
        ArrayData data{.dtype = layout.dtype, .fortranOrder = scope->how().fortran};
        for (const auto& axis : item.dimensions()) {
            data.shape.push_back(axis.extent.value_or(0));
            data.first.push_back(axis.first);
            data.step.push_back(axis.step);
        }
        return data;
    }
};

Task<Result<OpenArray>> open(DebuggedRank& rank, std::string expression) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return fail(selected.error());
    }
    auto scope = rank.evaluator().scope(selected->evaluation());
    const auto item = co_await scope->findArray(rank.evaluator().withFacts(expression, scope->how()));
    if (!item) {
        co_return fail(item.error());
    }
    const auto layout = co_await layoutOf(*scope, *item);
    if (!layout) {
        co_return fail(layout.error());
    }
    co_return OpenArray{std::move(scope), *item, *layout};
}

// Leaves out every other element of the longest dimension, until few enough are left.
void thin(ArrayData& data, ArrayLayout& layout, std::int64_t most) {
    while (layout.count() > most) {
        const auto longest =
            static_cast<std::size_t>(std::ranges::max_element(data.shape) - data.shape.begin());
        auto& dimension = layout.dimensions[data.fortranOrder ? longest : data.shape.size() - 1 - longest];
        dimension.extent = data.shape[longest] = (data.shape[longest] + 1) / 2;
        dimension.stride *= 2;
        data.step[longest] *= 2;
    }
}

} // namespace

Task<wire::Findings> inspect(DebuggedRank& rank, command::Stats query) {
    const auto array = co_await open(rank, query.expression);
    if (!array) {
        co_return failure(rank, array.error());
    }
    const ArrayReader reader(array->layout, *array->scope);
    const std::function<bool()> stopped = [&rank] { return rank.state() == RankState::Stopped; };
    const auto tally = co_await tallyArray(rank.loop(), reader, array->layout, stopped);
    if (!tally) {
        co_return failure(rank, tally.error());
    }
    const auto data = array->header();
    const auto subscripts = [&](std::int64_t number) {
        return subscriptsOf(array->item, offsetsOf(number, data.shape, data.fortranOrder), data.fortranOrder);
    };
    co_return findingsOf(rank.rank(), {.statistics = tally->result(subscripts)});
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::Slice query) {
    auto array = co_await open(rank, query.expression);
    if (!array) {
        co_return failure(rank, array.error());
    }
    auto data = array->header();
    if (data.shape.size() > 2) {
        co_return failure(rank,
                          Error{fmt::format("It has {} dimensions. Fix all but two, as in {}.",
                                            data.shape.size(), data.fortranOrder ? "a(:,:,1)" : "a[0]")});
    }
    thin(data, array->layout, query.most);
    ArrayReader reader(array->layout, *array->scope);
    const auto bytes = co_await reader.read(0, array->layout.count());
    if (!bytes) {
        co_return failure(rank, bytes.error());
    }
    for (std::size_t at = 0, size = sizeOfNumber(data.dtype); at < bytes->size(); at += size) {
        data.values.push_back(formatNumber(data.dtype, bytes->data() + at));
    }
    co_return findingsOf(rank.rank(), {.array = std::move(data)});
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::ReadArray query) {
    auto array = co_await open(rank, query.expression);
    if (!array) {
        co_return failure(rank, array.error());
    }
    auto data = array->header();
    if (query.byRows && std::exchange(data.fortranOrder, false)) {
        std::ranges::reverse(array->layout.dimensions);
    }
    ArrayReader reader(array->layout, *array->scope);
    const auto count = std::min(query.count, array->layout.count() - query.first);
    auto bytes = co_await reader.read(query.first, std::max<std::int64_t>(count, 0));
    co_return bytes ? findingsOf(rank.rank(), {.value = std::move(*bytes), .array = std::move(data)})
                    : failure(rank, bytes.error());
}

} // namespace rankdbg::agent
