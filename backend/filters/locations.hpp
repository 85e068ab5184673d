// DWARF's locations and bounds as terms. symbols/location.hpp evaluates the same for a stopped rank.
#pragma once

#include "filters/storage.hpp"
#include "symbols/activation.hpp"

namespace rankdbg::filters {

Storage storageOf(const symbols::Activation& activation, const symbols::Die& variable, int depth = 0);
Term integerIn(const symbols::Activation& activation, const symbols::Die& variable, int depth = 0);
// A bound, stride or the like of the array at `object`. Nothing if there is none.
std::optional<Term> propertyOf(const symbols::Activation& activation, const symbols::Die& owner,
                               unsigned attribute, const Storage& object);

} // namespace rankdbg::filters
