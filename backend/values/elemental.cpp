#include "values/elemental.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

bool isWhole(const Element& element) {
    return element.is(Category::Integer) || element.is(Category::Logical) || element.is(Category::Pointer);
}

Kernel toWhole(const Element& from, const Element& to) {
    if (isWhole(from)) {
        const bool truth = to.is(Category::Logical) || from.is(Category::Logical);
        return [from, to, truth](const char* const* in, char* out) {
            const auto number = from.load(in[0]);
            to.store(out, truth ? Int{number != 0 ? 1 : 0} : number);
        };
    }
    return withReal(from.kind, [&](auto zero) -> Kernel {
        return [from, to](const char* const* in, char* out) {
            using T = decltype(zero);
            const auto number = loadNumber<T>(in[0]);
            if (!(magnitude(number) < static_cast<T>(hugeInteger(16)))) {
                unavailable(fmt::format("{} has no value as an integer.", realText(in[0], from.kind)));
            }
            to.store(out, static_cast<Int>(number));
        };
    });
}

Kernel toReal(const Element& from, const Element& to) {
    return withReal(to.kind, [&](auto zero) -> Kernel {
        using To = decltype(zero);
        const bool pair = to.is(Category::Complex);
        if (isWhole(from)) {
            return [from, pair](const char* const* in, char* out) {
                storeNumber(out, static_cast<To>(from.load(in[0])));
                std::fill_n(out + sizeof(To), pair ? sizeof(To) : 0, 0);
            };
        }
        return withReal(from.kind, [pair, both = from.is(Category::Complex)](auto other) -> Kernel {
            return [pair, both](const char* const* in, char* out) {
                using From = decltype(other);
                storeNumber(out, static_cast<To>(loadNumber<From>(in[0])));
                if (pair) {
                    storeNumber(out + sizeof(To),
                                both ? static_cast<To>(loadNumber<From>(in[0] + sizeof(From))) : 0);
                }
            };
        });
    });
}

Kernel toText(const Element& from, const Element& to) {
    return [from, to](const char* const* in, char* out) {
        std::fill_n(out, to.size, 0);
        for (std::int64_t i = 0; i < to.size / to.kind; ++i) {
            if (i < from.size / from.kind) {
                std::copy_n(in[0] + i * from.kind, std::min(from.kind, to.kind), out + i * to.kind);
            } else {
                out[i * to.kind] = ' ';
            }
        }
    };
}

std::string categoryName(Category category) {
    const auto name = Element{category}.name();
    return name.substr(0, name.find('('));
}

} // namespace

Value elemental(std::vector<Value> operands, const Element& result, Kernel kernel) {
    std::vector<std::int64_t> shape;
    std::vector<std::string> scalars;
    const Value* first = nullptr;
    for (const auto& operand : operands) {
        scalars.push_back(operand.isArray() ? "" : operand.bytes());
        if (operand.isArray()) {
            first = first != nullptr ? first : &operand;
            requireConformable(*first, operand);
            static_cast<void>(operand.checkedCount());
            shape = operand.shape();
        }
    }
    // Shared, or each operator of a long sum would copy all those before it.
    const auto shared = std::make_shared<const std::vector<Value>>(std::move(operands));
    const auto produce = [shared, scalars, size = result.size,
                          kernel = std::move(kernel)](std::int64_t from, std::int64_t count, char* to) {
        auto buffers = scalars;
        std::vector<const char*> cursors;
        std::vector<std::size_t> steps;
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            const Value& operand = (*shared)[i];
            if (operand.isArray()) {
                requireHoldable(count, operand.element.size);
                buffers[i].resize(static_cast<std::size_t>(count) * operand.elementSize());
                operand.read(from, count, buffers[i].data());
            }
            cursors.push_back(buffers[i].data());
            steps.push_back(operand.isArray() ? operand.elementSize() : 0);
        }
        for (std::int64_t done = 0; done < count; ++done, to += size) {
            kernel(cursors.data(), to);
            for (std::size_t i = 0; i < cursors.size(); ++i) {
                cursors[i] += steps[i];
            }
        }
    };
    return Value::computed(result, shape, produce);
}

Value converted(const Value& value, const Element& to) {
    const Element& from = value.element;
    if (from.sameAs(to)) {
        return value;
    }
    value.requirePresent();
    if (from.is(Category::Character) && to.is(Category::Character)) {
        return elemental({value}, to, toText(from, to));
    }
    if (!(from.isNumber() && to.isNumber()) && !(isWhole(from) && isWhole(to))) {
        invalid(fmt::format("There is no conversion from {} to {}.", from.name(), to.name()));
    }
    return elemental({value}, to, isWhole(to) ? toWhole(from, to) : toReal(from, to));
}

Element commonType(const Element& left, const Element& right) {
    if (left.is(Category::Integer) && right.is(Category::Integer)) {
        // Fortran has no unsigned numbers, so one of C's counts as the next wider integer.
        const auto kind = [](const Element& one) {
            return std::min(one.isUnsigned ? 2 * one.kind : one.kind, 16);
        };
        return Element::of(Category::Integer, std::max(kind(left), kind(right)));
    }
    const auto kind = [](const Element& one) { return one.is(Category::Integer) ? 0 : one.kind; };
    const bool complex = left.is(Category::Complex) || right.is(Category::Complex);
    return Element::of(complex ? Category::Complex : Category::Real, std::max(kind(left), kind(right)));
}

Order orderOf(const Element& element) {
    if (isWhole(element)) {
        return [element](const char* left, const char* right) {
            return element.load(left) <=> element.load(right);
        };
    }
    if (element.is(Category::Character)) {
        const Element unit{Category::Integer, element.kind, element.kind, {}, true};
        return [unit, size = element.size](const char* left, const char* right) {
            auto order = std::strong_ordering::equal;
            for (std::int64_t at = 0; at < size && std::is_eq(order); at += unit.size) {
                order = unit.load(left + at) <=> unit.load(right + at);
            }
            return order;
        };
    }
    return withReal(element.kind, [complex = element.is(Category::Complex)](auto zero) -> Order {
        return [complex](const char* left, const char* right) {
            using T = decltype(zero);
            const std::partial_ordering order = loadNumber<T>(left) <=> loadNumber<T>(right);
            const bool differs = complex && !(std::is_eq(order) && loadNumber<T>(left + sizeof(T)) ==
                                                                       loadNumber<T>(right + sizeof(T)));
            return differs ? std::partial_ordering::unordered : order;
        };
    });
}

void requireType(const Value& value, std::initializer_list<Category> categories, std::string_view what) {
    if (std::ranges::find(categories, value.element.category) == categories.end()) {
        value.requirePresent();
        std::vector<std::string> names;
        std::ranges::transform(categories, std::back_inserter(names), categoryName);
        invalid(fmt::format("{} takes {}, not {}.", what, join(names, " or "), value.element.name()));
    }
}

} // namespace rankdbg::values
