#include "gui/models/field_layout.hpp"

#include "base/text.hpp"
#include "gui/session/wording.hpp"

#include <fmt/core.h>
#include <numeric>

namespace rankdbg::gui {
namespace {

using Places = std::map<Rank, GridPlace>;

Result<std::vector<int>> numbersBetween(std::string typed, std::string_view separators, int least) {
    std::ranges::replace_if(
        typed, [&](char c) { return separators.find(c) != std::string_view::npos; }, ' ');
    std::vector<int> numbers;
    for (const auto word : split(typed, ' ')) {
        if (!word.empty() && numbers.emplace_back(parseInt(word).value_or(-1)) < least) {
            return fail(fmt::format("\"{}\" is not a whole number from {} up.", word, least));
        }
    }
    return numbers;
}

// Unless reversed, the rank runs fastest along the dimension that is fastest in memory.
Result<Places> typedPlaces(const FieldChoice& choice, const RankSet& ranks, bool fortran) {
    const auto counts = numbersBetween(choice.grid, "xX*,", 1);
    if (!counts) {
        return fail(counts.error().message + " Give the grid as 2x3.");
    }
    const double total = std::accumulate(counts->begin(), counts->end(), 1.0, std::multiplies());
    if (total != ranks.size()) {
        return fail(fmt::format("That grid has {} ranks, and the job has {}.", total, ranks.size()));
    }
    Places places;
    for (const Rank rank : ranks.list()) {
        GridPlace place{*counts, *counts};
        auto rest = static_cast<int>(places.size());
        for (std::size_t turn = 0; turn < counts->size(); ++turn) {
            const auto dimension = fortran != choice.reversed ? turn : counts->size() - 1 - turn;
            place.coordinates[dimension] = rest % (*counts)[dimension];
            rest /= (*counts)[dimension];
        }
        places[rank] = place;
    }
    return places;
}

Result<Places> cartesianPlaces(const Answers<GridPlace>& cartesian, bool reversed) {
    Places places;
    for (auto [ranks, place] : cartesian) {
        if (place && (ranks.size() > 1 || (!places.empty() && places.begin()->second.dimensions.size() !=
                                                                  place->dimensions.size()))) {
            return fail(
                "The program has several Cartesian communicators side by side. Give the grid, such as 2x3.");
        }
        if (place && reversed) {
            std::ranges::reverse(place->dimensions);
            std::ranges::reverse(place->coordinates);
        }
        if (place) {
            places[ranks.front()] = *place;
        }
    }
    return places.empty() ? fail("The program has made no Cartesian communicator. Under Grid, give the ranks "
                                 "along each dimension, such as 2x3.")
                          : Result<Places>(places);
}

// A lower bound below 1 is how Fortran codes declare a halo.
Result<std::vector<std::int64_t>> haloOf(const std::string& typed, const ArrayData& array) {
    const auto parts = split(trim(typed), ',');
    if (parts.size() > 1 && parts.size() != array.shape.size()) {
        return fail(
            fmt::format("Give one halo for all dimensions, or one for each of the {}.", array.shape.size()));
    }
    std::vector<std::int64_t> halo;
    for (std::size_t dimension = 0; dimension < array.shape.size(); ++dimension) {
        const auto declared = array.fortranOrder && 2 * (1 - array.first[dimension]) < array.shape[dimension]
                                  ? 1 - array.first[dimension]
                                  : 0;
        const auto ends =
            parts.empty() ? std::vector{static_cast<int>(std::max<std::int64_t>(declared, 0))}
                          : numbersBetween(std::string(parts[std::min(dimension, parts.size() - 1)]), ":", 0);
        if (!ends || ends->empty() || ends->size() > 2) {
            return fail("Give the halo as 2, as 1,0 by dimension, or as 2:3 for its low and high ends.");
        }
        halo.insert(halo.end(), {ends->front(), ends->back()});
    }
    return halo;
}

// A grid with fewer dimensions than the array divides those that have a halo, or else the slowest ones.
Result<> fitGrid(GridPlace& place, const ArrayData& array, const std::vector<std::int64_t>& halo) {
    if (place.dimensions.size() > array.shape.size() || place.coordinates.size() != place.dimensions.size()) {
        return fail(fmt::format(
            "The grid has {} dimensions, and the array only {}. Give it a shape, or give another grid.",
            place.dimensions.size(), array.shape.size()));
    }
    std::vector<std::size_t> divided;
    for (std::size_t dimension = 0; dimension < array.shape.size(); ++dimension) {
        if (halo[2 * dimension] + halo[2 * dimension + 1] > 0) {
            divided.push_back(dimension);
        }
    }
    if (divided.size() != place.dimensions.size()) {
        divided.resize(place.dimensions.size());
        std::iota(divided.begin(), divided.end(),
                  array.fortranOrder ? array.shape.size() - divided.size() : 0);
    }
    GridPlace fitted{std::vector(array.shape.size(), 1), std::vector(array.shape.size(), 0)};
    for (std::size_t at = 0; at < divided.size(); ++at) {
        fitted.dimensions[divided[at]] = place.dimensions[at];
        fitted.coordinates[divided[at]] = place.coordinates[at];
    }
    place = fitted;
    return {};
}

// At first `starts` holds each coordinate's extent, or 0.
Result<> addRank(FieldLayout& layout, Rank rank, GridPlace place, const ArrayData& array) {
    if (array.shape.size() != layout.whole.shape.size()) {
        return fail("The ranks' arrays differ in their number of dimensions.");
    }
    if (auto fits = fitGrid(place, array, layout.halo); !fits) {
        return fits;
    }
    for (std::size_t dimension = 0; dimension < array.shape.size(); ++dimension) {
        auto& extents = layout.starts[dimension];
        const auto at =
            static_cast<std::size_t>(std::clamp(place.coordinates[dimension], 0, RankSet::maxRanks));
        extents.resize(std::max(
            {extents.size(), at + 1,
             static_cast<std::size_t>(std::clamp(place.dimensions[dimension], 0, RankSet::maxRanks))}));
        const auto inner =
            array.shape[dimension] - layout.halo[2 * dimension] - layout.halo[2 * dimension + 1];
        if (inner < 1) {
            return fail(fmt::format("That halo leaves nothing of rank {}'s array.", rank.value));
        }
        if (const auto other = std::exchange(extents[at], inner); other != 0 && other != inner) {
            return fail(fmt::format("That grid does not fit: along dimension {}, rank {} has {} elements, "
                                    "and a rank beside it {}. Try Reversed, or another grid.",
                                    dimension + 1, rank.value, inner, other));
        }
    }
    layout.coordinates[rank] = place.coordinates;
    return {};
}

// Each stretch that differs, and whether only in outer layers.
std::vector<std::pair<std::size_t, bool>> differing(const Seam& own, const Seam& other) {
    std::vector<std::pair<std::size_t, bool>> found;
    for (std::size_t stretch = 0; stretch < own.halo.front().size(); ++stretch) {
        for (std::size_t layer = 0; layer < std::min(own.halo.size(), other.edge.size()); ++layer) {
            if (stretch >= std::min(own.halo[layer].size(), other.edge[layer].size()) ||
                own.halo[layer][stretch] != other.edge[layer][stretch]) {
                found.emplace_back(stretch, layer > 0);
                break;
            }
        }
    }
    return found;
}

void compareSide(Field& field, const ArraySlices& all, const Field::Tile& tile, const Field::Tile& beside,
                 int axis, bool high) {
    const auto& slice = all.slices[tile.slice];
    const auto& others = all.slices[beside.slice].place.seams;
    const auto side = 2 * slice.inData(axis) + (high ? 1 : 0);
    if (std::min(slice.place.seams.size(), others.size()) <= (side | 1U) ||
        slice.place.seams[side].halo.empty()) {
        return;
    }
    ++field.borders;
    const auto& area = tile.area;
    const bool level = axis == 0 && !slice.flat();
    const QLineF border = level ? (high ? QLineF(area.bottomLeft(), area.bottomRight())
                                        : QLineF(area.topLeft(), area.topRight()))
                                : (high ? QLineF(area.topRight(), area.bottomRight())
                                        : QLineF(area.topLeft(), area.bottomLeft()));
    const auto stretches = static_cast<double>(slice.place.seams[side].halo.front().size());
    for (const auto& [stretch, outerOnly] : differing(slice.place.seams[side], others[side ^ 1U])) {
        const auto from = static_cast<double>(stretch);
        field.flaws.push_back({tile.rank,
                               beside.rank,
                               {border.pointAt(from / stretches), border.pointAt((from + 1) / stretches)},
                               (level ? QPointF(0, 1) : QPointF(1, 0)) * (high ? -1 : 1),
                               outerOnly});
    }
}

} // namespace

Result<FieldLayout> layOutField(const FieldChoice& choice, const RankSet& ranks,
                                const Answers<GridPlace>& cartesian, const Answers<ArraySection>& bounds) {
    const auto first =
        std::ranges::find_if(bounds, [](const auto& group) { return group.value && group.value->view; });
    if (first == bounds.end()) {
        return fail(bounds.empty() || bounds.front().value ? Error{"No rank has answered."}
                                                           : bounds.front().value.error());
    }
    FieldLayout layout{first->value->view->whole, first->value->view->axes};
    const auto places = trim(choice.grid).empty() ? cartesianPlaces(cartesian, choice.reversed)
                                                  : typedPlaces(choice, ranks, layout.whole.fortranOrder);
    const auto halo = haloOf(choice.halo, layout.whole);
    if (!places || !halo) {
        return fail(places ? halo.error() : places.error());
    }
    layout.halo = *halo;
    layout.starts.resize(layout.whole.shape.size());
    for (const auto& [those, section] : bounds) {
        for (const Rank rank : section && section->view ? those.list() : std::vector<Rank>()) {
            const auto place = places->find(rank);
            if (const auto added = place != places->end()
                                       ? addRank(layout, rank, place->second, section->view->whole)
                                       : Result<>();
                !added) {
                return fail(added.error());
            }
        }
    }
    if (layout.coordinates.empty()) {
        return fail("No rank of the grid has that array.");
    }
    for (std::size_t dimension = 0; dimension < layout.starts.size(); ++dimension) {
        auto& starts = layout.starts[dimension];
        std::ranges::replace(starts, 0, std::ranges::max(starts)); // a gap, for ranks that did not answer
        starts.insert(starts.begin(), 0);
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        layout.whole.shape[dimension] = starts.back();
        layout.whole.first[dimension] = layout.whole.fortranOrder ? 1 : 0;
        layout.whole.step[dimension] = 1;
    }
    return layout;
}

std::pair<RankSet, std::vector<std::int64_t>> FieldLayout::cut(const std::vector<std::int64_t>& plane) const {
    std::vector<std::int64_t> within(starts.size());
    Coordinates layer(starts.size(), -1);
    for (std::size_t dimension = 0; dimension < starts.size(); ++dimension) {
        if (std::ranges::count(axes, dimension) == 0) {
            const auto& along = starts[dimension];
            const auto position = std::clamp<std::int64_t>(dimension < plane.size() ? plane[dimension] : 0, 0,
                                                           along.back() - 1);
            const auto start = std::prev(std::ranges::upper_bound(along, position));
            layer[dimension] = static_cast<int>(start - along.begin());
            within[dimension] = position - *start;
        }
    }
    std::vector<RankSet::Range> ranks;
    for (const auto& [rank, own] : coordinates) {
        if (std::ranges::equal(layer, own, [](int wanted, int has) { return wanted < 0 || wanted == has; })) {
            ranks.push_back({rank.value, rank.value});
        }
    }
    return {RankSet::fromRanges(std::move(ranks)), within};
}

QString FieldLayout::gridText() const {
    QStringList counts;
    for (const auto& along : starts) {
        counts.append(QString::number(along.size() - 1));
    }
    return counts.join('x');
}

QString FieldLayout::haloText() const {
    QStringList parts;
    for (std::size_t at = 0; at < halo.size(); at += 2) {
        parts.append(QString::number(halo[at]) +
                     (halo[at] == halo[at + 1] ? "" : ':' + QString::number(halo[at + 1])));
    }
    return parts.join(',');
}

Field stitch(const FieldLayout& layout, const ArraySlices& all) {
    Field field;
    std::map<FieldLayout::Coordinates, std::size_t> tileAt;
    for (std::size_t number = 0; number < all.slices.size(); ++number) {
        const auto& slice = all.slices[number];
        for (const Rank rank : slice.ranks.list()) {
            const auto& own = layout.coordinates.at(rank);
            const auto span = [&](int axis) {
                const auto& starts = layout.starts.at(slice.inWhole(axis));
                const auto at = static_cast<std::size_t>(own.at(slice.inWhole(axis)));
                return std::array{static_cast<double>(starts.at(at)), static_cast<double>(starts.at(at + 1)),
                                  static_cast<double>(starts.back())};
            };
            const auto across = span(slice.flat() ? 0 : 1);
            const auto down = slice.flat() ? std::array{0.0, 1.0, 1.0} : span(0);
            field.size = {across[2], down[2]};
            tileAt[own] = field.tiles.size();
            field.tiles.push_back({rank, number, {QPointF(across[0], down[0]), QPointF(across[1], down[1])}});
        }
    }
    for (const auto& tile : field.tiles) {
        const auto& slice = all.slices[tile.slice];
        for (int side = 0; side < (slice.flat() ? 2 : 4); ++side) {
            auto next = layout.coordinates.at(tile.rank);
            next.at(slice.inWhole(side / 2)) += side % 2 == 1 ? 1 : -1;
            if (const auto beside = tileAt.find(next); beside != tileAt.end()) {
                compareSide(field, all, tile, field.tiles[beside->second], side / 2, side % 2 == 1);
            }
        }
    }
    return field;
}

QString describeHalos(const Field& field) {
    std::array<RankSet, 2> ranks; // with a wrong layer at the border, and further out
    for (const auto& flaw : field.flaws) {
        ranks.at(flaw.outerOnly ? 1 : 0) |= RankSet(flaw.rank);
    }
    if (!ranks[0].empty()) {
        return "Red: the halo of " + rankPhrase(ranks[0]) + " differs from the neighbour's edge";
    }
    return !ranks[1].empty() ? "Amber: only outer layers of the halo of " + rankPhrase(ranks[1]) +
                                   " differ from the neighbour's edge"
           : field.borders > 0 ? "Every halo in this plane equals its neighbour's edge"
                               : QString();
}

} // namespace rankdbg::gui
