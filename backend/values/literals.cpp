#include "values/literals.hpp"

#include "base/text.hpp"
#include "values/intrinsics.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

Value integerLiteral(std::string_view written, std::optional<Int> kind, int usual) {
    const auto mark = written.size() > 1 ? written[1] : '0';
    const int base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
    const auto digits = written.substr(base == 10 ? 0 : 2);
    Int number = 0;
    for (const char c : digits.empty() ? "?" : digits) {
        const auto digit = parseInt(std::string(1, c), base);
        if (!digit || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, *digit, &number)) {
            invalid(fmt::format("{} is {}.", written, digit ? "too large for any integer" : "not a number"));
        }
    }
    // Without a kind, one that is too large for the default is taken as the user surely means it.
    const auto value = Value::integer(number, usual);
    return kind ? converted(value, Element::of(Category::Integer, *kind)) : value;
}

Value realLiteral(std::string written, std::optional<Int> kind, const DefaultKinds& defaults) {
    const auto letter = written.find_first_of("dq");
    if (letter != std::string::npos && kind) {
        invalid(fmt::format("{} has an exponent that gives its kind, and a kind too. Write e for {}.",
                            written, written[letter]));
    }
    const auto type =
        Element::of(Category::Real, kind.value_or(letter == std::string::npos ? defaults.real
                                                  : written[letter] == 'd'    ? defaults.doublePrecision
                                                                              : 16));
    std::string bytes(static_cast<std::size_t>(type.size), '\0');
    auto plain = written;
    std::ranges::replace_if(
        plain, [](char c) { return c == 'd' || c == 'q'; }, 'e');
    parseReal(plain, type.kind, bytes.data());
    const auto number =
        withReal(type.kind, [&](auto zero) { return Quad{loadNumber<decltype(zero)>(bytes.data())}; });
    const bool vanishes = number == 0 && plain.find_first_of("123456789") < plain.find('e');
    if (!isFinite(number) || vanishes) {
        invalid(fmt::format(
            "{} is beyond the range of {}. A number in double precision is written with d, as in 1d300.",
            written, type.name()));
    }
    return Value::ofBytes(type, std::move(bytes));
}

} // namespace

Value literal(const syntax::Expression& node, std::optional<Int> kind, const DefaultKinds& defaults) {
    switch (node.node) {
    case syntax::Node::Integer:
        return integerLiteral(node.text, kind, defaults.integer);
    case syntax::Node::Real:
        return realLiteral(node.text, kind, defaults);
    case syntax::Node::Logical:
        return converted(Value::logical(node.text == "true"),
                         Element::of(Category::Logical, kind.value_or(4)));
    default:
        return Value::text(node.text);
    }
}

Value complexLiteral(const Value& real, const Value& imaginary, const DefaultKinds& defaults) {
    const auto common = commonType(real.element, imaginary.element);
    const auto kind = Value::integer(common.is(Category::Integer) ? defaults.real : common.kind);
    return callIntrinsic("cmplx", {{"", real}, {"", imaginary}, {"", kind}}, defaults);
}

Value constructed(const std::vector<Value>& items, std::optional<Element> type) {
    auto common = items.empty() ? Element() : items.front().element;
    Int count = 0;
    for (const auto& item : items) {
        const Element& own = item.element;
        const bool longer =
            own.is(Category::Character) && common.is(Category::Character) && own.size > common.size;
        common = own.isNumber() && common.isNumber() ? commonType(common, own) : longer ? own : common;
        count += item.count();
    }
    common = type.value_or(common);
    requireHoldable(count, common.size);
    std::string bytes;
    for (const auto& item : items) {
        bytes += converted(item, common).bytes();
    }
    return Value::ofBytes(common, std::move(bytes), {static_cast<std::int64_t>(count)});
}

std::optional<Value> intrinsicConstant(const std::string& name) {
    static const std::map<std::string, int> kinds = {
        {"int8", 1},     {"int16", 2}, {"int32", 4},  {"int64", 8},    {"real32", 4},  {"real64", 8},
        {"real128", 16}, {"c_int", 4}, {"c_long", 8}, {"c_size_t", 8}, {"c_float", 4}, {"c_double", 8}};
    if (name == "c_null_ptr") {
        return Value::pointer(0);
    }
    return kinds.contains(name) ? std::optional(Value::integer(kinds.at(name))) : std::nullopt;
}

} // namespace rankdbg::values
