// The intrinsics of Fortran that can run inside a rank. Each gives what values/intrinsics gives.
#pragma once

#include "filters/objects.hpp"

namespace rankdbg::filters {

// `result` is the type that the ordinary evaluator gives the call. Nothing for any other function.
std::optional<Term> elementalIntrinsic(const std::string& name, const std::vector<Number>& arguments,
                                       const values::Element& result);

bool isInquiry(const std::string& name);
// `dimension` counts from 1. Nothing for a form that gives an array.
std::optional<Term> inquiry(const std::string& name, const Object& object,
                            std::optional<std::int64_t> dimension);

// With a constant whole exponent.
Number wholePower(const Number& base, std::int64_t exponent);

} // namespace rankdbg::filters
