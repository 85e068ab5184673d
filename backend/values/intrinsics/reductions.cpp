// The intrinsics that sum up an array. They stream over it in the order of its elements, as the compiler's
// loops do, so that they round alike and no array is ever copied.

#include "values/intrinsics.hpp"
#include "values/operators.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using enum Category;

// Walks an array for a reduction, which has one slot for each element of its result.
class Walk {
public:
    Walk(const Arguments& call, Value array, bool masked = true) : array_(std::move(array)) {
        along_ = call.dimension(array_.dimensions.size());
        shape_ = along_ ? array_.shape() : std::vector<std::int64_t>();
        if (along_) {
            for (std::size_t i = 0; i < *along_; ++i) {
                inner_ *= shape_[i];
            }
            extent_ = shape_[*along_];
            shape_.erase(shape_.begin() + static_cast<std::ptrdiff_t>(*along_));
        }
        if (masked && call.has("mask")) {
            mask_ = converted(call.typed("mask", {Logical}), Element::of(Logical, 1));
            requireConformable(array_, *mask_);
        }
    }

    [[nodiscard]] const std::vector<std::int64_t>& shape() const { return shape_; }
    [[nodiscard]] std::size_t slots() const {
        const Value result{.element = array_.element, .dimensions = denseDimensions(shape_, 1)};
        requireHoldable(result.count(), std::max<std::int64_t>(array_.element.size, sizeof(Quad)));
        return static_cast<std::size_t>(result.count());
    }
    // `visit` gets the slot, the element's place along the dimension (or in the array), and the element.
    template <class Visit>
    void run(Visit visit) const {
        std::string chosen;
        array_.forEachPiece([&](std::int64_t first, std::int64_t count, const char* bytes) {
            chosen.assign(static_cast<std::size_t>(count),
                          mask_ && !mask_->isArray() ? mask_->bytes()[0] : '\1');
            if (mask_ && mask_->isArray()) {
                mask_->read(first, count, chosen.data());
            }
            for (auto number = first; number < first + count; ++number, bytes += array_.element.size) {
                if (chosen[static_cast<std::size_t>(number - first)] != 0) {
                    const auto slot = along_ ? number % inner_ + number / inner_ / extent_ * inner_ : 0;
                    visit(static_cast<std::size_t>(slot), along_ ? number / inner_ % extent_ : number, bytes);
                }
            }
        });
    }

private:
    Value array_;
    std::optional<Value> mask_;
    std::optional<std::size_t> along_;
    std::vector<std::int64_t> shape_;
    std::int64_t inner_ = 1;
    std::int64_t extent_ = 1;
};

std::string repeated(const Value& scalar, std::size_t times) {
    const auto one = scalar.bytes();
    std::string all;
    for (std::size_t i = 0; i < times; ++i) {
        all += one;
    }
    return all;
}

Value fold(const Arguments& call, const Value& numbers, char sign) {
    requireType(numbers, {Integer, Real, Complex}, call.function());
    const Walk walk(call, numbers);
    auto totals = repeated(converted(Value::integer(sign == '*' ? 1 : 0), numbers.element), walk.slots());
    const auto combine = arithmetic(sign, numbers.element);
    walk.run([&](std::size_t slot, std::int64_t, const char* element) {
        char* total = totals.data() + slot * numbers.elementSize();
        const std::array<const char*, 2> operands = {total, element};
        combine(operands.data(), total);
    });
    return Value::ofBytes(numbers.element, std::move(totals), walk.shape());
}

// any, all and count.
Value tally(const Arguments& call, const Value& truths, const std::string& name) {
    requireType(truths, {Logical}, name);
    const Walk walk(call, truths, false);
    std::vector<Int> counts(walk.slots());
    const bool countsFalse = name == "all";
    walk.run([&](std::size_t slot, std::int64_t, const char* element) {
        counts[slot] += (truths.element.load(element) != 0) != countsFalse ? 1 : 0;
    });
    auto result = Value::integers(counts, call.integerResult().kind);
    result.dimensions = denseDimensions(walk.shape(), result.element.size);
    return name == "count"
               ? result
               : converted(applyBinary(countsFalse ? "==" : ">", result, Value::integer(0)), truths.element);
}

// Places count from 0, and -1 is none.
Value locations(const Arguments& call, const Walk& walk, const std::vector<std::int64_t>& places,
                const Value& array) {
    std::vector<Int> numbers;
    if (call.has("dim")) {
        std::ranges::transform(places, std::back_inserter(numbers),
                               [](std::int64_t place) { return place + 1; });
    } else {
        auto rest = places.front();
        for (const auto extent : array.shape()) {
            numbers.push_back(places.front() < 0 ? 0 : rest % extent + 1);
            rest /= std::max<std::int64_t>(extent, 1);
        }
    }
    auto result = Value::integers(numbers, call.integerResult().kind);
    if (call.has("dim")) {
        result.dimensions = denseDimensions(walk.shape(), result.element.size);
    }
    return result;
}

// The answer of maxval or minval where there is no element.
Value furthest(const Element& type, bool most) {
    if (type.is(Character)) {
        return Value::ofBytes(type, std::string(static_cast<std::size_t>(type.size), most ? '\0' : '\xff'));
    }
    const auto huge = RealModel::of(type.kind).huge();
    return type.is(Real)
               ? Value::real(most ? -huge : huge, type.kind)
               : Value::integer(most ? -hugeInteger(type.kind) - 1 : hugeInteger(type.kind), type.kind);
}

// As in gfortran, a NaN counts only if there is nothing else.
Value extreme(const Arguments& call) {
    const Value& array = call.array("array");
    requireType(array, {Integer, Real, Character}, call.function());
    const bool most = call.function().starts_with("max");
    const bool back = call.isTrue("back");
    const Walk walk(call, array);
    auto bests = repeated(furthest(array.element, most), walk.slots());
    std::vector<std::int64_t> places(walk.slots(), -1);
    const auto order = orderOf(array.element);
    walk.run([&](std::size_t slot, std::int64_t place, const char* element) {
        char* best = bests.data() + slot * array.elementSize();
        const auto found = order(element, best);
        const bool ends = found == std::partial_ordering::unordered && std::is_eq(order(element, element));
        if (places[slot] < 0 || ends || (most ? std::is_gt(found) : std::is_lt(found)) ||
            (back && std::is_eq(found))) {
            std::copy_n(element, array.element.size, best);
            places[slot] = place;
        }
    });
    return call.function().ends_with("val") ? Value::ofBytes(array.element, std::move(bests), walk.shape())
                                            : locations(call, walk, places, array);
}

Value findloc(const Arguments& call) {
    const auto matches = applyBinary("==", call.array("array"), call["value"]);
    const bool back = call.isTrue("back");
    const Walk walk(call, matches);
    std::vector<std::int64_t> places(walk.slots(), -1);
    walk.run([&](std::size_t slot, std::int64_t place, const char* element) {
        places[slot] =
            matches.element.load(element) != 0 && (back || places[slot] < 0) ? place : places[slot];
    });
    return locations(call, walk, places, matches);
}

// The squares are scaled by the largest magnitude so far, so that none overflows.
Value norm2(const Arguments& call) {
    const Value& array = call.array("x");
    requireType(array, {Real}, "norm2");
    const Walk walk(call, array);
    return withReal(array.element.kind, [&](auto zero) {
        using T = decltype(zero);
        std::vector<T> scales(walk.slots(), 1);
        std::vector<T> sums(walk.slots(), 0);
        walk.run([&](std::size_t slot, std::int64_t, const char* element) {
            const T size = magnitude(loadNumber<T>(element));
            if (size > scales[slot]) {
                const T ratio = std::exchange(scales[slot], size) / size;
                sums[slot] = ratio * ratio * sums[slot] + 1;
            } else {
                sums[slot] += size / scales[slot] * (size / scales[slot]);
            }
        });
        std::string bytes(sums.size() * sizeof(T), '\0');
        for (std::size_t slot = 0; slot < sums.size(); ++slot) {
            storeNumber<T>(bytes.data() + slot * sizeof(T), scales[slot] * functionOfOne("sqrt")(sums[slot]));
        }
        return Value::ofBytes(array.element, std::move(bytes), walk.shape());
    });
}

Value dotProduct(const Arguments& call) {
    const Value& left = call.array("vector_a");
    const Value& right = call.array("vector_b");
    if (left.dimensions.size() != 1) {
        invalid("dot_product takes arrays of one dimension. For others, write sum(a*b).");
    }
    if (left.is(Logical)) {
        return tally(call, applyBinary(".and.", left, right), "any");
    }
    const auto first = left.is(Complex) ? callIntrinsic("conjg", {{"", left}}, call.defaults()) : left;
    return fold(call, applyBinary("*", first, right), '+');
}

} // namespace

std::vector<Intrinsic> reductionIntrinsics() {
    using Call = const Arguments&;
    const auto logical = [](Call call) { return tally(call, call.array("mask"), call.function()); };
    return {
        {"sum", "array dim? mask?", [](Call call) { return fold(call, call.array("array"), '+'); }},
        {"product", "array dim? mask?", [](Call call) { return fold(call, call.array("array"), '*'); }},
        {"any all", "mask dim?", logical},
        {"count", "mask dim? kind?", logical},
        {"maxval minval", "array dim? mask?", extreme},
        {"maxloc minloc", "array dim? mask? kind? back?", extreme},
        {"findloc", "array value dim? mask? kind? back?", findloc},
        {"norm2", "x dim?", norm2},
        {"dot_product", "vector_a vector_b", dotProduct},
    };
}

} // namespace rankdbg::values
