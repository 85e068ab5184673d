// The program's variables, elements and components, found by terms. values/objects.hpp does the same for a
// stopped rank, and knows more kinds of object.
#pragma once

#include "filters/number.hpp"
#include "filters/storage.hpp"
#include "symbols/scope.hpp"

namespace rankdbg::filters {

struct Object {
    struct Dimension {
        Term lower;
        std::optional<Term> extent; // none for an assumed size
        Term stride;
    };

    symbols::Type type; // of an array, that of its elements
    Storage storage;
    std::vector<Dimension> dimensions; // the fastest first
    Term present = 1;                  // as an optional dummy
    std::optional<Term> allocated;     // if it is allocatable or a pointer

    // The storage, which is doubt while the object does not exist.
    [[nodiscard]] Storage existing() const;
    [[nodiscard]] Number value() const;
    // With the slowest dimension taken away. An index outside the bounds is doubt.
    [[nodiscard]] Object element(const Term& index) const;
};

Object objectOf(const symbols::Activation& activation, const symbols::Die& variable);
Object componentOf(const symbols::Activation& activation, const Object& owner, const symbols::Member& member);
// What lies at an address of that type.
Object objectAt(const symbols::Activation& activation, const symbols::Type& type, const Term& address);

} // namespace rankdbg::filters
