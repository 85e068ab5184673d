#include "values/element.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::values {

Element Element::of(Category category, Int kind) {
    const bool real = category == Category::Real || category == Category::Complex;
    if (kind != 4 && kind != 8 && kind != 16 && (real ? kind != 10 : kind != 1 && kind != 2)) {
        invalid(fmt::format("There is no kind {}. The kinds are {}.", decimal(kind),
                            real ? "4, 8, 10 and 16" : "1, 2, 4, 8 and 16"));
    }
    const auto size = static_cast<std::int64_t>(kind == 10 ? 16 : kind);
    return {category, static_cast<int>(kind), category == Category::Complex ? 2 * size : size};
}

bool Element::sameAs(const Element& other) const {
    // Each compile unit describes a derived type for itself.
    return category == other.category && kind == other.kind && size == other.size &&
           isUnsigned == other.isUnsigned && type.name() == other.type.name();
}

std::string Element::name() const {
    switch (category) {
    case Category::Integer:
        return fmt::format("{}(kind={})", isUnsigned ? "unsigned" : "integer", kind);
    case Category::Real:
        return fmt::format("real(kind={})", kind);
    case Category::Complex:
        return fmt::format("complex(kind={})", kind);
    case Category::Logical:
        return fmt::format("logical(kind={})", kind);
    case Category::Character:
        return fmt::format("character(len={}{})", size / kind,
                           kind == 1 ? "" : fmt::format(", kind={}", kind));
    case Category::Record:
        return fmt::format("type({})", type.name().empty() ? "*" : toLower(type.name()));
    case Category::Pointer:
        return "type(c_ptr)";
    case Category::Procedure:
        break;
    }
    return "procedure";
}

std::string Element::dtype() const {
    const char letter = is(Category::Real)      ? 'f'
                        : is(Category::Complex) ? 'c'
                        : isUnsigned            ? 'u'
                        : is(Category::Integer) ? 'i'
                        : is(Category::Logical) ? 'i'
                                                : '?';
    auto name = letter + std::to_string(size);
    const bool foreign = is(Category::Real) && kind == 16 && !std::is_same_v<Quad, long double>;
    return foreign || sizeOfNumber(name) == 0 ? "" : name;
}

std::optional<Element> Element::ofDtype(std::string_view dtype) {
    const auto size = static_cast<int>(sizeOfNumber(dtype));
    if (size == 0) {
        return std::nullopt;
    }
    if (dtype[0] == 'f' || dtype[0] == 'c') {
        const int extended = std::is_same_v<Quad, long double> ? 16 : 10;
        return dtype[0] == 'c' ? of(Category::Complex, size / 2)
                               : of(Category::Real, size > 8 ? extended : size);
    }
    return Element{dtype[0] == 'b' ? Category::Logical : Category::Integer, size, size, {}, dtype[0] == 'u'};
}

Int Element::load(const char* bytes) const {
    switch (size) {
    case 1:
        return isUnsigned ? Int{loadNumber<std::uint8_t>(bytes)} : Int{loadNumber<std::int8_t>(bytes)};
    case 2:
        return isUnsigned ? Int{loadNumber<std::uint16_t>(bytes)} : Int{loadNumber<std::int16_t>(bytes)};
    case 4:
        return isUnsigned ? Int{loadNumber<std::uint32_t>(bytes)} : Int{loadNumber<std::int32_t>(bytes)};
    case 8:
        return isUnsigned || is(Category::Pointer) ? Int{loadNumber<std::uint64_t>(bytes)}
                                                   : Int{loadNumber<std::int64_t>(bytes)};
    default:
        return loadNumber<Int>(bytes);
    }
}

void Element::store(char* bytes, Int number) const {
    storeBits(bytes, static_cast<Bits>(number));
    if (load(bytes) != number) {
        unavailable(fmt::format("{} overflows {}. Convert an operand to a wider kind, as in int(i, 8).",
                                decimal(number), name()));
    }
}

DefaultKinds DefaultKinds::ofProducer(std::string_view producer) {
    const auto has = [&](std::string_view option) { return producer.find(option) != std::string_view::npos; };
    const bool wide = has("-fdefault-real-8");
    return {has("-fdefault-integer-8") ? 8 : 4, wide || has("-freal-4-real-8") ? 8 : 4,
            wide && !has("-fdefault-double-8") ? 16 : 8};
}

} // namespace rankdbg::values
