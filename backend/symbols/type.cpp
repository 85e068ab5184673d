#include "symbols/type.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::symbols {
namespace {

Type::Kind kindOfNumber(std::int64_t encoding) {
    switch (encoding) {
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return Type::Kind::Integer;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return Type::Kind::Unsigned;
    case DW_ATE_float:
        return Type::Kind::Real;
    case DW_ATE_complex_float:
        return Type::Kind::Complex;
    case DW_ATE_boolean:
        return Type::Kind::Logical;
    default:
        return Type::Kind::Undescribed;
    }
}

std::optional<std::int64_t> offsetOf(const Die& member) {
    auto attribute = member.attribute(DW_AT_data_member_location);
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (member.has(DW_AT_bit_size)) {
        return std::nullopt;
    }
    if (!attribute) { // as in a union
        return 0;
    }
    // libdw gives a constant as this one step too.
    const bool constant =
        dwarf_getlocation(&*attribute, &steps, &count) == 0 && count == 1 && steps->atom == DW_OP_plus_uconst;
    return constant ? std::optional(static_cast<std::int64_t>(steps->number)) : constantOf(*attribute);
}

} // namespace

Type::Type(Die die, Image image) : image_(image) {
    Dwarf_Die bare;
    if (die && dwarf_peel_type(die.raw(), &bare) == 0) {
        die_ = Die(bare);
    }
}

Type::Kind Type::kind() const {
    switch (die_.tag()) {
    case DW_TAG_invalid:
        return Kind::Void;
    case DW_TAG_base_type:
        return kindOfNumber(die_.number(DW_AT_encoding).value_or(0));
    case DW_TAG_enumeration_type:
        return Kind::Integer;
    case DW_TAG_string_type:
        return Kind::String;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return die_.own(DW_AT_declaration) ? Kind::Undescribed : Kind::Record;
    case DW_TAG_array_type:
        return Kind::Array;
    case DW_TAG_pointer_type:
        return Kind::Pointer;
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return Kind::Reference;
    case DW_TAG_subroutine_type:
        return Kind::Procedure;
    default:
        return Kind::Undescribed;
    }
}

std::int64_t Type::size() const {
    const bool address = kind() == Kind::Pointer || kind() == Kind::Reference;
    return address ? std::int64_t{sizeof(Address)} : die_.number(DW_AT_byte_size).value_or(0);
}

int Type::numberKind() const {
    constexpr int extended = 10;
    constexpr int quadruple = 16;
    const auto bytes =
        static_cast<int>(std::min<std::int64_t>(size(), 64) / (kind() == Kind::Complex ? 2 : 1));
    // DWARF has one encoding and one size for both formats, so here alone the name must tell.
    const bool x87 = name().find("10") != std::string_view::npos ||
                     (name().ends_with("long double") && std::numeric_limits<long double>::digits == 64);
    return bytes == quadruple && (kind() == Kind::Real || kind() == Kind::Complex) && x87 ? extended : bytes;
}

std::vector<Member> Type::members() const {
    std::vector<Member> found;
    for (const Die& child : die_.children()) {
        if ((child.tag() == DW_TAG_member || child.tag() == DW_TAG_inheritance) &&
            !child.own(DW_AT_declaration)) {
            const auto type = of(child, image_);
            const auto name = child.tag() == DW_TAG_member ? child.name() : type.name();
            found.push_back({toLower(name), type, offsetOf(child), found.empty(), child});
        }
    }
    return found;
}

std::vector<Die> Type::subranges() const {
    auto found = die_.children();
    std::erase_if(found, [](const Die& child) {
        return child.tag() != DW_TAG_subrange_type && child.tag() != DW_TAG_generic_subrange;
    });
    if (!die_.isFortran()) {
        std::ranges::reverse(found);
    }
    return found;
}

bool isArtificial(std::string_view name) {
    return name.empty() || name.starts_with('_') || name.find_first_of(".@") != std::string_view::npos;
}

} // namespace rankdbg::symbols
