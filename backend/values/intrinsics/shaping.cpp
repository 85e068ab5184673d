// The intrinsics that put an array's elements in another order or shape. Those that jump about in it take a
// copy first, since each element would otherwise cost a system call.

#include "values/intrinsics.hpp"
#include "values/operators.hpp"
#include "values/sections.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

std::int64_t productOf(const std::vector<std::int64_t>& shape, std::size_t count) {
    return denseDimensions(shape, 1).at(count).stride;
}

Value reshape(const Arguments& call) {
    const Value& source = call.array("source");
    const Value& extents = call.array("shape");
    std::vector<std::int64_t> shape;
    for (std::int64_t i = 0; i < std::min<std::int64_t>(extents.count(), 16); ++i) {
        shape.push_back(extents.at(i).asIndex("An extent"));
        if (shape.back() < 0 || i == 15) {
            invalid("reshape takes up to 15 extents, none of them negative.");
        }
    }
    auto result = Value::computed(
        source.element, shape, [source](auto first, auto count, char* to) { source.read(first, count, to); });
    if (result.count() > source.checkedCount()) {
        unavailable(fmt::format("The shape {} needs more than the array's {} elements.", describeShape(shape),
                                source.count()));
    }
    return result;
}

Value transpose(const Arguments& call) {
    if (call.array("matrix").dimensions.size() != 2) {
        invalid("transpose takes an array of two dimensions.");
    }
    return transposed(call["matrix"]);
}

Value pack(const Arguments& call) {
    const Value& array = call.array("array");
    const auto mask = converted(call.typed("mask", {Category::Logical}), Element::of(Category::Logical, 1));
    requireConformable(array, mask);
    std::string kept;
    std::int64_t total = 0;
    array.forEachPiece([&](std::int64_t first, std::int64_t count, const char* bytes) {
        std::string chosen(static_cast<std::size_t>(count), mask.isArray() ? '\0' : mask.bytes()[0]);
        mask.read(first, mask.isArray() ? count : 0, chosen.data());
        for (const char wanted : chosen) {
            kept.append(bytes, wanted != 0 ? array.elementSize() : 0);
            total += wanted != 0 ? 1 : 0;
            bytes += array.element.size;
        }
        requireHoldable(total, array.element.size);
    });
    return Value::ofBytes(array.element, std::move(kept), {total});
}

Value spread(const Arguments& call) {
    auto shape = call["source"].shape();
    const auto along = call.dimension(shape.size() + 1).value_or(0);
    const auto copies = std::max<std::int64_t>(call["ncopies"].asIndex("ncopies"), 0);
    requireHoldable(Int{call["source"].count()} * copies, call["source"].element.size);
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(along), copies);
    return rearranged(call["source"].copy(), shape,
                      [inner = productOf(shape, along), copies](std::int64_t number) {
                          return number % inner + number / inner / copies * inner;
                      });
}

Value cshift(const Arguments& call) {
    const auto shape = call.array("array").shape();
    const auto along = call.dimension(shape.size()).value_or(0);
    const auto extent = std::max<std::int64_t>(shape[along], 1);
    const auto shift = call["shift"].asIndex("shift") % extent + extent;
    return rearranged(call["array"].copy(), shape,
                      [inner = productOf(shape, along), extent, shift](std::int64_t number) {
                          const auto place = number / inner % extent;
                          return number + ((place + shift) % extent - place) * inner;
                      });
}

Value matmul(const Arguments& call) {
    const auto left = call.array("matrix_a").shape();
    const auto right = call.array("matrix_b").shape();
    if (left.size() > 2 || right.size() > 2 || left.size() + right.size() < 3 ||
        left.back() != right.front()) {
        invalid(fmt::format("matmul cannot multiply the shapes {} and {}.", describeShape(left),
                            describeShape(right)));
    }
    const auto numbers = {Category::Integer, Category::Real, Category::Complex};
    const auto type =
        commonType(call.typed("matrix_a", numbers).element, call.typed("matrix_b", numbers).element);
    std::vector<std::int64_t> shape(left.begin(), left.end() - 1);
    shape.insert(shape.end(), right.begin() + 1, right.end());
    const auto produce = [type, rows = left.size() == 2 ? left[0] : 1, inner = left.back(),
                          one = converted(call["matrix_a"], type).copy(),
                          other = converted(call["matrix_b"], type).copy(), times = arithmetic('*', type),
                          plus = arithmetic('+', type)](auto first, auto count, char* to) {
        std::array<std::array<char, 2 * sizeof(Quad)>, 2> factors{};
        std::fill_n(to, count * type.size, 0);
        for (auto number = first; number < first + count; ++number, to += type.size) {
            for (std::int64_t k = 0; k < inner; ++k) {
                one.read(number % rows + k * rows, 1, factors[0].data());
                other.read(k + number / rows * inner, 1, factors[1].data());
                times(std::array<const char*, 2>{factors[0].data(), factors[1].data()}.data(),
                      factors[0].data());
                plus(std::array<const char*, 2>{to, factors[0].data()}.data(), to);
            }
        }
    };
    constexpr Int mostProducts = 100'000'000;
    auto result = Value::computed(type, shape, produce);
    if (Int{result.count()} * left.back() > mostProducts) {
        unavailable("matmul is limited to 100,000,000 multiplications. Take sections.");
    }
    return result;
}

Value merge(const Arguments& call) {
    const Element& type = call["tsource"].element;
    const Value& mask = call.typed("mask", {Category::Logical});
    if (!type.sameAs(call["fsource"].element)) {
        invalid(fmt::format("merge takes two of one type, not {} and {}.", type.name(),
                            call["fsource"].element.name()));
    }
    return elemental({call["tsource"], call["fsource"], mask}, type,
                     [size = type.size, truth = mask.element](const char* const* in, char* out) {
                         std::copy_n(in[truth.load(in[2]) != 0 ? 0 : 1], size, out);
                     });
}

Value transfer(const Arguments& call) {
    auto bytes = call["source"].bytes();
    const Element& type = call["mold"].element;
    const auto each = std::max<std::int64_t>(type.size, 1);
    const auto count = call.has("size")         ? std::max<std::int64_t>(call["size"].asIndex("size"), 0)
                       : call["mold"].isArray() ? (std::ssize(bytes) + each - 1) / each
                                                : 1;
    if (Int{count} * type.size > std::ssize(bytes)) {
        invalid("The source of transfer is shorter than its result, whose end would be undefined.");
    }
    const bool array = call.has("size") || call["mold"].isArray();
    return Value::ofBytes(type, std::move(bytes), array ? std::vector{count} : std::vector<std::int64_t>());
}

} // namespace

std::vector<Intrinsic> shapingIntrinsics() {
    return {
        {"reshape", "source shape", reshape},
        {"transpose", "matrix", transpose},
        {"pack", "array mask", pack},
        {"spread", "source dim ncopies", spread},
        {"cshift", "array shift dim?", cshift},
        {"matmul", "matrix_a matrix_b", matmul},
        {"merge", "tsource fsource mask", merge},
        {"transfer", "source mold size?", transfer},
    };
}

} // namespace rankdbg::values
