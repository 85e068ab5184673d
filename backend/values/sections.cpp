#include "values/sections.hpp"

#include "values/elemental.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

// The places that one selector picks along one dimension, counted from 0.
struct Pick {
    std::int64_t first = 0;
    std::int64_t step = 1;
    std::int64_t count = 1;
    bool fixed = false;
    std::optional<std::vector<std::int64_t>> listed;

    [[nodiscard]] std::int64_t at(std::int64_t i) const {
        return listed ? (*listed)[static_cast<std::size_t>(i)] : first + i * step;
    }
};

std::int64_t placeOf(Int index, const Dimension& along) {
    if (!along.lowerKnown) {
        unavailable(
            "The debug information lacks this array's lower bounds, so only the whole of it can be read.");
    }
    const Int place = index - along.lower;
    if (place < 0 || place >= (along.open ? hugeInteger(8) / 2 : along.extent)) {
        unavailable(fmt::format("The index {} is outside the bounds {}:{}.", decimal(index), along.lower,
                                along.open ? "*" : decimal(Int{along.lower} + along.extent - 1)));
    }
    return static_cast<std::int64_t>(place);
}

Pick pickRange(const Selector& range, const Dimension& along, const Value& array) {
    const auto step = range.step.value_or(1);
    if (step == 0) {
        invalid("A section's stride cannot be 0.");
    }
    if (!range.last && along.open) {
        static_cast<void>(array.shape()); // which says why the end is unknown
    }
    if (!range.first && !range.last) {
        return {.step = step,
                .count = step > 0            ? (along.extent + step - 1) / step
                         : along.extent == 1 ? 1
                                             : 0};
    }
    const Int first = range.first.value_or(along.lower);
    const Int last = range.last ? *range.last : Int{along.lower} + along.extent - 1;
    const Int count = std::max<Int>((last - first + step) / step, 0);
    if (count > 0) {
        placeOf(first + (count - 1) * step, along);
    }
    return {.first = count > 0 ? placeOf(first, along) : 0,
            .step = step,
            .count = static_cast<std::int64_t>(count)};
}

Pick pickOf(const Selector& selector, const Dimension& along, const Value& array) {
    if (!selector.index) {
        return pickRange(selector, along, array);
    }
    const Value& index = *selector.index;
    if (!index.isArray()) {
        return {.first = placeOf(index.asInteger("A subscript"), along), .fixed = true};
    }
    requireType(index, {Category::Integer}, "A subscript");
    if (index.dimensions.size() != 1) {
        invalid("An array of subscripts must have one dimension.");
    }
    requireHoldable(index.count(), sizeof(std::int64_t));
    std::vector<std::int64_t> places;
    index.forEachPiece([&](std::int64_t, std::int64_t count, const char* bytes) {
        for (std::int64_t i = 0; i < count; ++i) {
            places.push_back(placeOf(index.element.load(bytes + i * index.element.size), along));
        }
    });
    return {.count = index.count(), .listed = std::move(places)};
}

// The sum over the dimensions of each picked place times its weight, for the section's element of that
// number.
std::int64_t weighted(const std::vector<Pick>& picks, const std::vector<std::int64_t>& weights,
                      std::int64_t number) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < picks.size(); ++i) {
        const auto count = std::max<std::int64_t>(picks[i].count, 1);
        sum +=
            static_cast<std::uint64_t>(picks[i].at(number % count)) * static_cast<std::uint64_t>(weights[i]);
        number /= count;
    }
    return static_cast<std::int64_t>(sum);
}

// The bytes of each element from `offset` on, as another type.
Value within(const Value& array, std::int64_t offset, const Element& element) {
    if (array.producer) {
        return elemental({array}, element, [offset, size = element.size](const char* const* in, char* out) {
            std::copy_n(in[0] + offset, size, out);
        });
    }
    auto part = array;
    part.element = element;
    part.address += static_cast<Address>(offset);
    part.indirect = part.polymorphic = false;
    if (array.scattered) {
        part.scattered = [find = array.scattered, offset](std::int64_t number) {
            return find(number) + static_cast<Address>(offset);
        };
    }
    return part;
}

// A section counts from 1, and remembers the subscripts that it has in the whole array.
Value asSection(Value array) {
    const bool whole = array.subscripts.empty();
    for (auto& dimension : array.dimensions) {
        if (whole) {
            array.subscripts.push_back({dimension.lower});
        }
        dimension.lower = 1;
        dimension.lowerKnown = true;
    }
    return array;
}

} // namespace

Value rearranged(const Value& array, const std::vector<std::int64_t>& shape,
                 std::function<std::int64_t(std::int64_t)> source) {
    const auto whole = std::make_shared<const Value>(array);
    if (array.producer) {
        return Value::computed(array.element, shape,
                               [whole, source](std::int64_t first, std::int64_t count, char* to) {
                                   for (std::int64_t i = 0; i < count; ++i) {
                                       whole->read(source(first + i), 1, to + i * whole->element.size);
                                   }
                               });
    }
    const Value view{.element = array.element,
                     .dimensions = denseDimensions(shape, array.element.size),
                     .memory = array.memory,
                     .scattered = [whole, source = std::move(source)](auto number) {
                         return whole->addressOf(source(number));
                     }};
    return shape.empty() ? view.at(0) : view;
}

Value section(const Value& array, const std::vector<Selector>& selectors) {
    array.requirePresent();
    if (selectors.size() != array.dimensions.size()) {
        invalid(fmt::format("Wrong number of subscripts: the array has {}, not {}.", array.dimensions.size(),
                            selectors.size()));
    }
    const bool strided = !array.producer && !array.scattered;
    std::vector<Pick> picks;
    std::vector<std::int64_t> weights;
    std::vector<std::int64_t> shape;
    Value part{.element = array.element, .memory = array.memory, .variable = array.variable};
    for (std::size_t i = 0; i < selectors.size(); ++i) {
        const Dimension& along = array.dimensions[i];
        const Pick& pick = picks.emplace_back(pickOf(selectors[i], along, array));
        weights.push_back(strided  ? along.stride
                          : i == 0 ? 1
                                   : weights.back() * array.dimensions[i - 1].extent);
        part.subscripts.push_back({along.lower + pick.first, pick.step, pick.fixed});
        if (!pick.fixed) {
            shape.push_back(pick.count);
            part.dimensions.push_back(
                {1, pick.count, static_cast<std::int64_t>(Int{along.stride} * pick.step)});
        }
    }
    if (!strided) {
        auto chosen = rearranged(array, shape,
                                 [picks, weights](auto number) { return weighted(picks, weights, number); });
        chosen.variable = array.variable;
        return chosen;
    }
    if (std::ranges::any_of(picks, [](const Pick& pick) { return pick.listed.has_value(); })) {
        part.subscripts.clear();
        part.scattered = [start = array.address, picks, weights](std::int64_t number) {
            return start + static_cast<Address>(weighted(picks, weights, number));
        };
    } else {
        part.address = array.address + static_cast<Address>(weighted(picks, weights, 0));
        part.subscripts.resize(shape.empty() ? 0 : part.subscripts.size());
    }
    return part;
}

Value substring(const Value& text, const Selector& range) {
    text.requirePresent();
    if (range.index || range.step) {
        invalid("A substring is written text(first:last), and one character text(i:i).");
    }
    const int kind = text.element.kind;
    const auto pick = pickRange(range, {1, text.element.size / kind}, text);
    return within(text, pick.first * kind, Element::text(pick.count, kind));
}

Value partOfEach(const Value& array, const std::function<Value(const Value&)>& part) {
    const auto scalarPart = [part](const Value& owner) {
        auto found = part(owner);
        if (found.isArray()) {
            invalid("Only one part of a designator can be an array. Give the others single subscripts.");
        }
        return found;
    };
    auto owners = array.producer ? array.copy() : array;
    const Value first{.element = owners.element,
                      .memory = owners.memory,
                      .address = owners.scattered && owners.count() == 0 ? 0 : owners.addressOf(0),
                      .variable = owners.variable};
    const auto sample = scalarPart(first);
    if (!sample.indirect) {
        return asSection(
            within(owners, static_cast<std::int64_t>(sample.address - first.address), sample.element));
    }
    sample.requirePresent();
    auto parts = asSection(within(owners, 0, sample.element));
    parts.variable = sample.variable;
    parts.scattered = [owners, scalarPart, element = sample.element](std::int64_t number) {
        const auto found = scalarPart(owners.at(number));
        found.requirePresent();
        if (!found.element.sameAs(element)) {
            unavailable(fmt::format("One element's part is {} and another's {}, so they make no array.",
                                    element.name(), found.element.name()));
        }
        return found.address;
    };
    return parts;
}

Value transposed(const Value& array) {
    auto shape = array.shape();
    if (array.producer || array.scattered) {
        std::vector<Pick> picks;
        std::vector<std::int64_t> weights;
        for (const auto& dimension : denseDimensions(shape, 1)) {
            picks.insert(picks.begin(), {.count = dimension.extent});
            weights.insert(weights.begin(), dimension.stride);
        }
        std::ranges::reverse(shape);
        return rearranged(array, shape,
                          [picks, weights](auto number) { return weighted(picks, weights, number); });
    }
    Value turned{array.element, asSection(array).dimensions, array.memory, array.address};
    std::ranges::reverse(turned.dimensions);
    return turned;
}

} // namespace rankdbg::values
