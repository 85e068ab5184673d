#include "filters/objects.hpp"

#include "filters/locations.hpp"
#include "values/compilers/flang.hpp"
#include "values/compilers/gfortran.hpp"

#include <fmt/core.h>

namespace rankdbg::filters {
namespace {

using symbols::Activation;
using symbols::Die;
using Kind = symbols::Type::Kind;
namespace gfortran = values::gfortran;

// An address with an offset, as in a frame, is no null pointer.
Term isSet(const Term& address) {
    return address.op() == Op::Add && address.operands()[1].constant() ? 1 : isNonZero(address);
}

Object::Dimension dimensionFor(const Activation& activation, const Object& array, const Die& subrange,
                               const Storage& descriptor, const Object& elements) {
    const auto property = [&](unsigned name) { return propertyOf(activation, subrange, name, descriptor); };
    Object::Dimension along{.lower = property(DW_AT_lower_bound).value_or(subrange.isFortran() ? 1 : 0)};
    // Elements can be read without the last bound.
    const auto end = symbols::attempt([&] {
        const auto count = property(DW_AT_count);
        const auto upper = property(DW_AT_upper_bound);
        const auto extent = count ? count : upper ? std::optional(*upper - along.lower + 1) : std::nullopt;
        const bool assumed = count && count->constant() == -1 && !array.type.die().has(DW_AT_data_location);
        along.extent = assumed ? std::nullopt : extent;
    });
    if (const auto stride = property(DW_AT_byte_stride)) {
        along.stride = *stride;
    } else if (elements.dimensions.empty()) {
        along.stride = elements.type.size();
    } else if (const auto& before = elements.dimensions.back(); before.extent) {
        along.stride = before.stride * *before.extent;
    } else {
        symbols::optimisedOut();
    }
    return along;
}

Object resolved(const Activation& activation, Object object, const Die& variable, int depth);

Object resolvedArray(const Activation& activation, const Object& array, const Die& variable, int depth) {
    const Die& die = array.type.die();
    const auto descriptor = array.existing();
    const auto property = [&](unsigned name) { return propertyOf(activation, die, name, descriptor); };
    const auto data = property(DW_AT_data_location);
    if (die.has(DW_AT_rank) || (!data && variable.tag() == DW_TAG_formal_parameter && die.isFortran() &&
                                (gfortran::mayHaveTwin(variable, array.type) ||
                                 gfortran::undescribedBounds(variable, array.type) != nullptr))) {
        refuse(fmt::format("The debug information lacks the bounds of {}.", variable.name()));
    }
    auto elements = array;
    elements.type = array.type.target();
    if (elements.type.kind() == Kind::Array) { // as C has them
        elements = resolved(activation, elements, {}, depth + 1);
    }
    if (data) {
        const auto status = die.has(DW_AT_allocated) ? property(DW_AT_allocated) : property(DW_AT_associated);
        elements.storage = Storage::inMemory(*data);
        if (status) {
            elements.allocated = both(isNonZero(*status), isNonZero(*data));
        } else {
            elements.present = both(array.present, isNonZero(*data));
        }
    }
    for (const Die& subrange : array.type.subranges()) {
        elements.dimensions.push_back(dimensionFor(activation, array, subrange, descriptor, elements));
    }
    return elements;
}

// Follows references, Fortran's pointers and descriptors.
Object resolved(const Activation& activation, Object object, const Die& variable, int depth) {
    constexpr int deepest = 32;
    const auto type = object.type;
    if (depth > deepest) {
        symbols::damaged("a type holds itself");
    }
    values::flang::requireDescribed(type);
    const bool polymorphic = gfortran::isClass(type);
    const auto inner = polymorphic ? type.members().front().type : type;
    if (type.kind() == Kind::Undescribed || (polymorphic && inner.kind() != Kind::Pointer)) {
        refuse(polymorphic
                   ? "It uses a polymorphic array."
                   : fmt::format("The debug information does not describe the type {}.", type.name()));
    }
    if (type.kind() == Kind::Array) {
        return resolvedArray(activation, object, variable, depth);
    }
    const bool pointer = inner.kind() == Kind::Pointer && inner.die().isFortran() &&
                         inner.target().kind() != Kind::Void && inner.target().kind() != Kind::Procedure;
    if (inner.kind() != Kind::Reference && !pointer) {
        return object;
    }
    const auto address = object.existing().read(8);
    if (pointer && (!polymorphic || type.name().ends_with('a') || type.name().ends_with('p'))) {
        object.allocated = both(object.allocated.value_or(1), isNonZero(address));
    } else {
        object.present = both(object.present, isNonZero(address));
    }
    object.type = inner.target();
    object.storage = Storage::inMemory(address);
    return resolved(activation, object, variable, depth + 1);
}

} // namespace

Storage Object::existing() const {
    return storage.guarded(both(present, allocated.value_or(1)));
}

Number Object::value() const {
    if (!dimensions.empty()) {
        refuse("It uses a whole array, and not one element.");
    }
    const auto element = values::absentValue(type, values::Absence::None).element;
    return Number::ofBits(element, existing().read(Number::ofBits(element, 0).size()));
}

Object Object::element(const Term& index) const {
    if (type.size() <= 0 || type.kind() == Kind::String) {
        refuse("It uses an array of strings, or of elements whose size is not known.");
    }
    const auto& along = dimensions.back();
    const auto place = index - along.lower;
    const auto inside = both(less(-1, place), along.extent ? less(place, *along.extent) : 1);
    return {.type = type,
            .storage = existing().guarded(inside).at(place * along.stride),
            .dimensions = {dimensions.begin(), dimensions.end() - 1}};
}

Object objectOf(const Activation& activation, const Die& variable) {
    const auto die = symbols::attempt([&] { return activation.instanceOf(variable).die; }).value_or(variable);
    Object object{symbols::Type::of(die, activation.image()), storageOf(activation, die)};
    values::flang::requireDescribed(die, object.type);
    const bool dummy = die.tag() == DW_TAG_formal_parameter;
    if (const Die flag = dummy ? gfortran::presenceFlag(activation, die) : Die()) {
        object.present = isNonZero(integerIn(activation, flag));
    } else if (object.storage.isInMemory() && dummy) {
        object.present = isSet(object.storage.address());
    } else if (object.storage.isInMemory()) {
        object.storage = object.storage.guarded(isSet(object.storage.address()));
    }
    return resolved(activation, object, die, 0);
}

Object componentOf(const Activation& activation, const Object& owner, const symbols::Member& member) {
    if (!member.offset || !owner.dimensions.empty()) {
        refuse(member.offset ? "It takes a component of a whole array." : "It uses a bit field.");
    }
    return resolved(activation.in(member.type.image()), {member.type, owner.existing().at(*member.offset)},
                    {}, 0);
}

Object objectAt(const Activation& activation, const symbols::Type& type, const Term& address) {
    return resolved(activation.in(type.image()), {type, Storage::inMemory(address)}, {}, 0);
}

} // namespace rankdbg::filters
