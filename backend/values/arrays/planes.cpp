#include "values/arrays/planes.hpp"

#include "base/numbers.hpp"
#include "values/sections.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

// Positions along one dimension, from 0.
struct Run {
    std::int64_t from = 0;
    std::int64_t count = 1;
    std::int64_t step = 1;
};
using Box = std::vector<Run>; // in the order of the subscripts

std::int64_t entryOf(const std::vector<std::int64_t>& list, std::size_t at, std::int64_t otherwise) {
    return at < list.size() ? list[at] : otherwise;
}

std::string bytesIn(const Value& array, const Box& box, bool fortranOrder) {
    std::vector<Selector> selectors;
    for (std::size_t i = 0; i < box.size(); ++i) {
        const auto& [from, count, step] = box[fortranOrder ? i : box.size() - 1 - i];
        const auto first = array.dimensions[i].lower + from;
        selectors.push_back({.first = first, .last = first + (count - 1) * step, .step = step});
    }
    return section(array, selectors).bytes();
}

std::vector<int> axesOf(const ArrayData& whole, std::vector<int> axes) {
    const auto rank = static_cast<int>(whole.shape.size());
    if (axes.empty() || rank == 1) {
        return rank == 1            ? std::vector{0}
               : whole.fortranOrder ? std::vector{0, 1}
                                    : std::vector{rank - 2, rank - 1};
    }
    std::ranges::sort(axes);
    if (axes.size() > 2 || axes.front() < 0 || axes.back() >= rank ||
        std::ranges::adjacent_find(axes) != axes.end()) {
        symbols::invalid(fmt::format("The axes are one or two of its {} dimensions, counted from 0.", rank));
    }
    return axes;
}

Box boxOf(const ArrayData& whole, const ArrayView& view, const std::vector<int>& axes) {
    Box box;
    for (std::size_t i = 0; i < whole.shape.size(); ++i) {
        const auto low = entryOf(view.halo, 2 * i, 0);
        const auto high = entryOf(view.halo, 2 * i + 1, 0);
        const auto extent = whole.shape[i];
        if (low < 0 || high < 0 || low > extent || high > extent ||
            (low + high > 0 && low + high >= extent)) {
            symbols::invalid(
                fmt::format("Dimension {} has {} elements, so that halo leaves none.", i + 1, extent));
        }
        const auto inner = extent - low - high;
        const auto from = entryOf(view.from, i, 0);
        if (from < 0 || (from > 0 && from >= inner)) {
            symbols::invalid(fmt::format("Dimension {} has only {} elements here.", i + 1, inner));
        }
        const auto wanted = std::ranges::count(axes, i) > 0 ? entryOf(view.count, i, inner) : 1;
        box.push_back({low + from, std::clamp<std::int64_t>(wanted, 0, inner - from)});
    }
    return box;
}

// Leaves out every other element of the longest dimension, until few enough are left.
void thin(Box& box, std::int64_t most) {
    const auto total = [&] {
        Int count = 1;
        for (const auto& run : box) {
            count *= run.count;
        }
        return count;
    };
    while (total() > most) {
        auto& longest = *std::ranges::max_element(box, {}, &Run::count);
        longest.count = (longest.count + 1) / 2;
        longest.step *= 2;
    }
}

std::vector<std::uint32_t> hashesAlong(std::string_view bytes, std::size_t elementSize) {
    constexpr std::size_t mostStretches = 32;
    const auto count = bytes.size() / elementSize;
    const auto stretches = std::min(count, mostStretches);
    std::vector<std::uint32_t> hashes;
    for (std::size_t i = 0; i < stretches; ++i) {
        const auto from = i * count / stretches;
        const auto stretch =
            bytes.substr(from * elementSize, ((i + 1) * count / stretches - from) * elementSize);
        hashes.push_back(static_cast<std::uint32_t>(std::hash<std::string_view>()(stretch)));
    }
    return hashes;
}

Seam seamOf(const Value& array, const ArrayData& whole, const Box& box, std::size_t axis, bool high) {
    constexpr std::int64_t mostLayers = 4;
    const auto [from, count, step] = box[axis];
    const auto last = from + count - 1;
    const auto read = [&](std::int64_t position) {
        auto part = box;
        part[axis] = {position};
        return hashesAlong(bytesIn(array, part, whole.fortranOrder), array.elementSize());
    };
    const auto above = whole.shape[axis] - 1 - last;
    Seam seam;
    for (std::int64_t depth = 0; depth < std::min(high ? above : from, mostLayers); ++depth) {
        seam.halo.push_back(read(high ? last + 1 + depth : from - 1 - depth));
    }
    // The neighbour on this side mirrors as many layers as the halo on the other side has.
    for (std::int64_t depth = 0; depth < std::min({high ? from : above, count, mostLayers}); ++depth) {
        seam.edge.push_back(read(high ? last - depth : from + depth));
    }
    return seam;
}

} // namespace

ArraySection planeOf(const Value& array, const ArrayData& whole, const ArrayView& view, std::int64_t most) {
    ViewPlace place{whole, axesOf(whole, view.axes)};
    ArrayData data{.dtype = whole.dtype, .fortranOrder = whole.fortranOrder};
    if (view.boundsOnly) {
        return {data, place};
    }
    auto box = boxOf(whole, view, place.axes);
    for (const int axis : view.halo.empty() ? std::vector<int>() : place.axes) {
        for (const bool high : {false, true}) {
            place.seams.push_back(seamOf(array, whole, box, static_cast<std::size_t>(axis), high));
        }
    }
    thin(box, most);
    for (std::size_t i = 0; i < box.size(); ++i) {
        place.from.push_back(box[i].from);
        if (std::ranges::count(place.axes, i) > 0) {
            data.shape.push_back(box[i].count);
            data.first.push_back(whole.first[i] + box[i].from * whole.step[i]);
            data.step.push_back(box[i].step * whole.step[i]);
        }
    }
    const auto bytes = bytesIn(array, box, whole.fortranOrder);
    for (std::size_t at = 0; at < bytes.size(); at += array.elementSize()) {
        data.values.push_back(formatNumber(data.dtype, bytes.data() + at));
    }
    return {data, place};
}

} // namespace rankdbg::values
