#include "filters/site.hpp"

#include "filters/compiler.hpp"
#include "syntax/analysis.hpp"
#include "values/c_numbers.hpp"
#include "values/text/scalar_text.hpp"

#include <fmt/core.h>

namespace rankdbg::filters {
namespace {

Number compileEither(const Site& site, std::string_view text, symbols::Type& typeInC) {
    const auto number = symbols::attempt([&] {
        return site.program.isFortranAt(site.position.pc) ? compileFortran(site, text)
                                                          : compileC(site, text, typeInC);
    });
    if (!number) {
        refuse(number.error().kind == ErrorKind::OptimisedOut
                   ? "A part of it is optimized out here. Compile with -O0 or -Og."
                   : number.error().message);
    }
    return *number;
}

} // namespace

void requireShort(const syntax::Expression& tree) {
    constexpr int most = 400;
    int count = 0;
    if (syntax::anyNode(tree, [&](const auto& /*node*/) { return ++count > most; })) {
        refuse(fmt::format("It has more than {} parts.", most));
    }
}

void refusePart(std::string_view text, const syntax::Expression& node) {
    refuse(fmt::format("Only the debugger can compute `{}`.", node.in(text)));
}

Object namedObject(const std::string& name, const std::function<Object()>& find) {
    const auto found = symbols::attempt(find);
    if (!found) {
        refuse(
            found.error().kind == ErrorKind::OptimisedOut
                ? fmt::format(
                      "Here {} is optimized out, or known only to its caller. Compile with -O0 or -Og.", name)
                : found.error().message);
    }
    return *found;
}

Term compileCondition(const Site& site, std::string_view text) {
    symbols::Type ignored;
    return truthOf(compileEither(site, text, ignored));
}

Logged compileLogged(const Site& site, std::string_view text) {
    symbols::Type typeInC;
    auto number = compileEither(site, text, typeInC);
    const bool fortran = site.program.isFortranAt(site.position.pc);
    if (number.type.is(values::Category::Pointer) || (typeInC.die() && !values::isPlainNumber(typeInC))) {
        refuse(fmt::format(
            "`{}` is an address, a character or an enumerator, which only the debugger can write.", text));
    }
    if (number.type.is(values::Category::Logical)) { // any other bits are shown as a number
        number.term = require(less(number.term, 2, false), number.term);
    }
    return {number.term, [type = number.type, fortran](std::uint64_t word) {
                const char* bytes = reinterpret_cast<const char*>(&word);
                return fortran ? values::numberText(type, bytes, {}) : values::plainNumberText(type, bytes);
            }};
}

} // namespace rankdbg::filters
