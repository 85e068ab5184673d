#include "values/objects.hpp"

#include "base/text.hpp"
#include "values/compilers/flang.hpp"
#include "values/compilers/gfortran.hpp"
#include "values/elemental.hpp"
#include "values/held_memory.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using symbols::Die;
using symbols::Problem;
using symbols::Type;
using Kind = Type::Kind;

constexpr int deepestType = 32; // a damaged file can hold a ring of types

// gfortran describes character(kind=4) as an array of these.
bool isWideString(const Type& type) {
    return type.kind() == Kind::Array && type.target().kind() == Kind::Unsigned && type.die().isFortran() &&
           type.target().name().starts_with("character");
}

bool standsForItself(const Type& pointer) {
    return !pointer.die().isFortran() || pointer.target().kind() == Kind::Void ||
           pointer.target().kind() == Kind::Procedure;
}

Element fixedElement(const Type& type) {
    if (type.size() < 0) {
        symbols::damaged("a type has a negative size");
    }
    switch (type.kind()) {
    case Kind::Integer:
    case Kind::Unsigned: {
        auto element = Element::of(Category::Integer, type.size());
        element.isUnsigned = type.kind() == Kind::Unsigned;
        return element;
    }
    case Kind::Real:
        return Element::of(Category::Real, type.numberKind());
    case Kind::Complex:
        return Element::of(Category::Complex, type.numberKind());
    case Kind::Logical:
        return Element::of(Category::Logical, type.size());
    case Kind::String:
        return Element::text(type.size());
    case Kind::Pointer:
        return {Category::Pointer, sizeof(Address), sizeof(Address), type};
    default:
        return type.name() == "__builtin_c_ptr" ? Element::pointer() // flang's
                                                : Element{Category::Record, 0, type.size(), type};
    }
}

std::int64_t lengthOf(Object& string) {
    const Die& die = string.type.die();
    if (!string.length && !die.has(DW_AT_string_length) && string.type.size() == 0 && !die.byGfortran()) {
        unavailable("The debug information lacks the string's length.");
    }
    if (string.length || !die.has(DW_AT_string_length)) {
        return string.length.value_or(string.type.size());
    }
    if (const Die variable = die.reference(DW_AT_string_length)) {
        return string.activation.integerIn(variable);
    }
    // Here the expression gives the length's place, not the length.
    const auto place = evaluate(die.attribute(DW_AT_string_length).value_or(Dwarf_Attribute()),
                                string.activation, {.object = string.address});
    const auto size =
        die.number(DW_AT_string_length_byte_size).value_or(die.number(DW_AT_byte_size).value_or(8));
    return !place.address ? static_cast<std::int64_t>(place.number())
           : size == 4    ? string.memory->load<std::int32_t>(*place.address)
                          : string.memory->load<std::int64_t>(*place.address);
}

Dimension dimensionOf(Object& array, const Die& subrange, const symbols::Operands& operands, Value& value) {
    auto& activation = array.activation;
    const auto lower = activation.property(subrange, DW_AT_lower_bound, operands);
    Dimension dimension{.lower = lower.value_or(subrange.isFortran() ? 1 : 0), .open = true};
    try {
        const auto count = activation.property(subrange, DW_AT_count, operands);
        const auto upper = activation.property(subrange, DW_AT_upper_bound, operands);
        dimension.open = (!count && !upper) || (count == -1 && !array.type.die().has(DW_AT_data_location));
        dimension.extent = dimension.open ? 0
                           : count        ? extentOf(1, *count)
                                          : extentOf(dimension.lower, *upper);
    } catch (const Problem& problem) { // elements can be read without the last bound
        if (problem.kind() == ErrorKind::Running) {
            throw;
        }
        value.whyOpen = problem.kind() == ErrorKind::OptimisedOut
                            ? "The array's size is optimized out."
                            : std::string("The array's size is unknown. ") + problem.what();
    }
    if (const auto stride = activation.property(subrange, DW_AT_byte_stride, operands)) {
        dimension.stride = *stride;
    } else if (value.dimensions.empty()) {
        dimension.stride = value.element.size;
    } else if (const auto& before = value.dimensions.back(); before.open) {
        unavailable(value.whyOpen.empty() ? "The debug information lacks the array's leading dimensions."
                                          : value.whyOpen);
    } else {
        dimension.stride = static_cast<std::int64_t>(Int{before.stride} * before.extent);
    }
    return dimension;
}

// A copy, which cannot be assigned. Before version 5, GCC's DWARF counts the bits in another way.
Value bitField(const Value& owner, const symbols::Member& member) {
    const auto first = member.die.number(DW_AT_data_bit_offset).value_or(-1);
    const auto width = member.die.number(DW_AT_bit_size).value_or(0);
    if (first < 0 || width < 1 || width > 64 || member.type.die().tag() != DW_TAG_base_type) {
        unavailable("It is a bit field of C. Print it in a frame of C.");
    }
    Bits bits = 0;
    owner.memory->read(
        owner.address + static_cast<Address>(first / 8),
        {reinterpret_cast<char*>(&bits), static_cast<std::size_t>((first % 8 + width + 7) / 8)});
    const auto spare = 128 - width;
    bits = bits >> (first % 8) << spare;
    const bool hasSign = member.type.kind() == Kind::Integer;
    return converted(
        Value::integer(hasSign ? static_cast<Int>(bits) >> spare : static_cast<Int>(bits >> spare)),
        fixedElement(member.type));
}

} // namespace

std::int64_t extentOf(std::int64_t lower, std::int64_t upper) {
    constexpr Int absurd = Int{1} << 56;
    if (std::max<Int>(lower, upper) > absurd || std::min<Int>(lower, upper) < -absurd) {
        unavailable(fmt::format("Its bounds {}:{} are absurd. Perhaps they are not set yet.", lower, upper));
    }
    return std::max<std::int64_t>(upper - lower + 1, 0);
}

std::vector<symbols::Member> componentsOf(const Type& record) {
    auto members = record.members();
    std::erase_if(members, [](const auto& member) { return symbols::isArtificial(member.name); });
    return members;
}

// An inherited component lies in the first one, which has the name of the parent type.
std::optional<std::vector<symbols::Member>> pathTo(const Type& record, const std::string& name, int depth) {
    const auto members = componentsOf(record);
    if (const auto own = std::ranges::find(members, name, &symbols::Member::name); own != members.end()) {
        return std::vector{*own};
    }
    const bool extends = !members.empty() && members.front().type.die().named(members.front().name);
    auto inherited =
        extends && depth < deepestType ? pathTo(members.front().type, name, depth + 1) : std::nullopt;
    if (inherited) {
        inherited->insert(inherited->begin(), members.front());
    }
    return inherited;
}

Value absentValue(Type type, Absence absence) {
    Value value{.absence = absence,
                .indirect = absence == Absence::NotAllocated || absence == Absence::NotAssociated};
    for (int depth = 0; depth < deepestType && !isWideString(type); ++depth) {
        if (gfortran::isClass(type)) {
            value.polymorphic = true;
            type = type.members().front().type;
        } else if (type.kind() == Kind::Array) {
            value.dimensions.resize(value.dimensions.size() + type.subranges().size());
            type = type.target();
        } else if (type.kind() == Kind::Reference ||
                   (type.kind() == Kind::Pointer && (value.polymorphic || !standsForItself(type)))) {
            type = type.target();
        }
    }
    value.element = isWideString(type) ? Element::text(0, 4) : fixedElement(type);
    return value;
}

Value Objects::valueOf(const symbols::Symbol& symbol) {
    if (symbol.isType()) {
        invalid(fmt::format("{} is a type. `ptype {}` shows it.", symbol.die.name(), symbol.die.name()));
    }
    if (symbol.die.tag() == DW_TAG_enumerator) {
        return Value::integer(symbol.die.number(DW_AT_const_value).value_or(0));
    }
    if (symbol.isProcedure()) {
        const auto code = symbol.die.ranges();
        const auto address = code.empty() ? program().addressOfSymbol(symbol.die.text(DW_AT_linkage_name))
                                          : code.front().first + symbol.image.bias;
        auto value = Value::pointer(address.value_or(0));
        value.element = {Category::Procedure, sizeof(Address), sizeof(Address),
                         Type(symbol.die, symbol.image), true};
        value.absence = address ? Absence::None : Absence::OptimisedOut;
        return value;
    }
    try {
        return variable(symbol);
    } catch (const Problem& problem) {
        if (problem.kind() != ErrorKind::OptimisedOut) {
            throw;
        }
        return absentValue(Type::of(symbol.die, symbol.image), Absence::OptimisedOut);
    }
}

Value Objects::variable(const symbols::Symbol& symbol) {
    auto [activation, die] = scope_.activation().in(symbol.image).instanceOf(symbol.die);
    auto location = activation.locate(die);
    auto type = Type::of(die, symbol.image);
    flang::requireDescribed(die, type);
    if (location.pointsTo) {
        location = activation.locate(location.pointsTo);
        type = type.target();
    }
    if (type.kind() == Kind::Void) { // gfortran describes a local c_ptr as what it points to
        return location.loadedFrom ? Value{.element = Element::pointer(),
                                           .memory = memory_,
                                           .address = *location.loadedFrom,
                                           .variable = true}
                                   : Value::pointer(location.number());
    }
    const bool dummy = die.tag() == DW_TAG_formal_parameter;
    const Die flag = dummy ? gfortran::presenceFlag(activation, die) : Die();
    if (location.address == 0 || (flag && activation.integerIn(flag) == 0)) {
        return absentValue(type, dummy ? Absence::NotPresent : Absence::NotAllocated);
    }
    Object object{type, memory_, location.address.value_or(HeldMemory::start), activation, {}, die};
    if (!location.address) {
        const auto held = std::make_shared<HeldMemory>();
        held->bytes = location.bytes;
        held->lost = location.lost;
        held->process = memory_;
        if (const auto number = location.inRegister) {
            held->save = [frame = &activation.frame(), number = *number](auto bytes) {
                frame->writeRegister(number, bytes);
            };
        }
        object.memory = held;
    }
    if (gfortran::isUndescribedArray(type)) {
        object.length = gfortran::hiddenLength(activation, die);
    }
    auto value = resolve(object);
    value.variable = die.tag() != DW_TAG_constant && die.reference(DW_AT_type).tag() != DW_TAG_const_type;
    return value;
}

Value Objects::resolve(Object object, int depth) {
    if (depth > deepestType) {
        symbols::damaged("a type holds itself");
    }
    object.activation = object.activation.reading(*object.memory);
    const auto kind = object.type.kind();
    flang::requireDescribed(object.type);
    if (kind == Kind::Reference || (kind == Kind::Pointer && !standsForItself(object.type))) {
        return pointedTo(object, depth);
    }
    if (kind == Kind::Array && !isWideString(object.type)) {
        return array(object, depth);
    }
    if (gfortran::isClass(object.type)) {
        return gfortran::polymorphic(*this, object, depth);
    }
    if (gfortran::isUndescribedArray(object.type)) {
        return gfortran::undescribedArray(*this, object, depth);
    }
    Value value{.memory = object.memory, .address = object.address, .variable = true};
    if (kind == Kind::String) { // flang keeps a deferred-length string behind a descriptor
        const auto data =
            object.activation.property(object.type.die(), DW_AT_data_location, {.object = object.address});
        value.address = data ? static_cast<Address>(*data) : value.address;
        if (value.address == 0) {
            return absentValue(object.type, Absence::NotAllocated);
        }
    }
    value.element = elementOf(object, depth);
    return value;
}

Value Objects::pointedTo(Object object, int depth) {
    const bool reference = object.type.kind() == Kind::Reference;
    object.address = object.memory->load<Address>(object.address);
    object.type = object.type.target();
    if (object.address == 0) { // an allocatable scalar is described as a pointer is
        return absentValue(object.type, reference                            ? Absence::NotPresent
                                        : object.type.kind() == Kind::String ? Absence::NotAllocated
                                                                             : Absence::NotAssociated);
    }
    auto value = resolve(object, depth + 1);
    value.indirect = value.indirect || !reference;
    return value;
}

Element Objects::elementOf(Object& object, int depth) {
    if (isWideString(object.type)) {
        return Element::text(array(object, depth).count(), 4);
    }
    if (object.type.kind() == Kind::Undescribed) {
        unavailable(fmt::format("The debug information does not describe its type {}.", object.type.name()));
    }
    if (object.type.kind() != Kind::String) {
        return fixedElement(object.type);
    }
    const auto length = lengthOf(object);
    if (length < 0 || length > std::numeric_limits<std::int32_t>::max()) {
        unavailable(fmt::format("Its length {} is absurd. Perhaps it is not set yet.", length));
    }
    return Element::text(length);
}

Value Objects::array(Object object, int depth) {
    constexpr std::int64_t highestRank = 15;
    const Die& die = object.type.die();
    const auto property = [&](unsigned name) {
        return object.activation.property(die, name, {.object = object.address});
    };
    const bool indirect = die.has(DW_AT_allocated) || die.has(DW_AT_associated);
    const auto data = property(DW_AT_data_location);
    if (property(DW_AT_allocated) == 0 || property(DW_AT_associated) == 0 || data == 0) {
        return absentValue(object.type, die.has(DW_AT_allocated) ? Absence::NotAllocated
                                        : indirect               ? Absence::NotAssociated
                                                                 : Absence::NotPresent);
    }
    Object inner{object.type.target(), object.memory, object.address, object.activation, object.length};
    if (data && inner.type.kind() == Kind::String && inner.type.size() == 0 && !die.byGfortran() &&
        !inner.type.die().has(DW_AT_string_length)) {
        // flang leaves the length to the descriptor, where ISO_Fortran_binding.h has it after the address.
        inner.length = object.memory->load<std::int64_t>(object.address + sizeof(Address));
    }
    const bool nested = inner.type.kind() == Kind::Array && !isWideString(inner.type); // as C has them
    auto value = nested ? resolve(inner, depth + 1)
                        : Value{.element = elementOf(inner, depth + 1), .memory = object.memory};
    value.address = data ? static_cast<Address>(*data) : object.address;
    value.variable = true;
    value.indirect = indirect;
    if (!data && object.variable.tag() == DW_TAG_formal_parameter && die.isFortran()) {
        if (const auto dimensions = gfortran::lostBounds(*this, object, value, depth)) {
            value.dimensions = *dimensions;
            return value;
        }
    }
    const auto subranges = object.type.subranges();
    const auto rank = property(DW_AT_rank);
    if (rank && (*rank < 0 || *rank > highestRank || subranges.size() != 1)) {
        unavailable(fmt::format("Its rank {} is absurd. Perhaps it is not set yet.", *rank));
    }
    for (std::size_t i = 0; i < static_cast<std::size_t>(rank.value_or(std::ssize(subranges))); ++i) {
        const symbols::Operands operands{object.address, rank ? std::optional(i) : std::nullopt};
        value.dimensions.push_back(dimensionOf(object, subranges[rank ? 0 : i], operands, value));
    }
    return value;
}

Value Objects::component(const Value& owner, const std::string& name) {
    owner.requirePresent();
    if (owner.is(Category::Complex) && (name == "re" || name == "im")) {
        auto part = owner.at(0);
        part.element = Element::of(Category::Real, owner.element.kind);
        part.address += name == "im" ? part.elementSize() : 0;
        return part;
    }
    if (!owner.is(Category::Record)) {
        invalid(fmt::format("There is no component named {}: {} has none.", name, owner.element.name()));
    }
    const auto path = pathTo(owner.element.type, name);
    if (!path) {
        std::vector<std::string> names;
        std::ranges::transform(componentsOf(owner.element.type), std::back_inserter(names),
                               &symbols::Member::name);
        invalid(fmt::format("There is no component named {}.{}", name, suggest(name, names)));
    }
    auto part = owner;
    for (const auto& member : *path) {
        part = component(part, member);
    }
    return part;
}

Value Objects::component(const Value& owner, const symbols::Member& member) {
    if (!member.offset) {
        return bitField(owner, member);
    }
    Object object{member.type, owner.memory, owner.address + static_cast<Address>(*member.offset),
                  scope_.activation().in(member.type.image())};
    const auto kind = member.type.kind();
    if ((kind == Kind::Pointer || kind == Kind::Undescribed || kind == Kind::Array) &&
        owner.element.type.die().isFortran()) {
        for (const auto& sibling : owner.element.type.members()) {
            if (sibling.name == '_' + member.name + "_length" && sibling.offset) {
                const auto address = owner.address + static_cast<Address>(*sibling.offset);
                object.length = sibling.type.size() == 4 ? owner.memory->load<std::int32_t>(address)
                                                         : owner.memory->load<std::int64_t>(address);
            }
        }
    }
    auto part = resolve(object);
    part.variable = owner.variable || part.indirect;
    return part;
}

} // namespace rankdbg::values
