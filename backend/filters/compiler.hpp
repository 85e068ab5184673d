// What the compilers of both languages work with.
#pragma once

#include "filters/objects.hpp"
#include "filters/site_frame.hpp"
#include "syntax/expression.hpp"

namespace rankdbg::filters {

Number compileFortran(const Site& site, std::string_view text);
// `type` is that of a lone variable, element or member.
Number compileC(const Site& site, std::string_view text, symbols::Type& type);

// Compiling recurses, and a stub should stay small.
void requireShort(const syntax::Expression& tree);
[[noreturn]] void refusePart(std::string_view text, const syntax::Expression& node);
// Gives the name of the variable to a failure for want of its location.
Object namedObject(const std::string& name, const std::function<Object()>& find);

} // namespace rankdbg::filters
