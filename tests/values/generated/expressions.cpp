#include "values/generated/expressions.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace rankdbg::test {
namespace {

using Words = std::vector<std::string>;
using enum Sort;

// The levels of the standard's operators.
constexpr int equivalence = 1;
constexpr int disjunction = 2;
constexpr int conjunction = 3;
constexpr int negation = 4;
constexpr int comparison = 5;
constexpr int joining = 6;
constexpr int sum = 7;
constexpr int product = 8;
constexpr int power = 9;

std::string atLeast(const Term& term, int level) {
    return term.level >= level ? term.text : '(' + term.text + ')';
}

Term word(std::string text) {
    return {.text = std::move(text), .constant = true};
}

Term number(int value) {
    return {std::to_string(value), 4, std::abs(static_cast<double>(value)), value < 0 ? sum : 10, true};
}

Term named(const std::string& keyword, Term term) {
    term.text = keyword + '=' + term.text;
    return term;
}

int countOf(const Shape& shape) {
    return shape.empty() ? 1 : shape.front() * (shape.size() > 1 ? shape.back() : 1);
}

} // namespace

std::string ExpressionWriter::any() {
    Shape shape(static_cast<std::size_t>(dice_.among<int>({0, 0, 0, 1, 1, 2})));
    std::ranges::generate(shape, [&] { return dice_.among<int>({1, 2, 3, 3, arrayExtent}); });
    return term(dice_.among<Sort>({Integer, Integer, Real, Real, Complex, Logical, Character}), shape,
                dice_.between(0, 4))
        .text;
}

Term ExpressionWriter::term(Sort sort, const Shape& shape, int depth) {
    if (depth <= 0 || (sort == Character && !shape.empty())) { // gfortran 12 crashes on most others of these
        return leaf(sort, shape);
    }
    const auto made = dice_.chance(12)  ? rearrangement(sort, shape, depth - 1)
                      : sort == Integer ? integer(shape, depth - 1)
                      : sort == Real    ? real(shape, depth - 1)
                      : sort == Complex ? complex(shape, depth - 1)
                      : sort == Logical ? logical(shape, depth - 1)
                                        : character(shape, depth - 1);
    const double limit = sort == Integer ? std::min(std::ldexp(1.0, 8 * made.kind - 1) - 1, 1e9) : 1e9;
    return made.bound <= limit ? made : leaf(sort, shape);
}

Term ExpressionWriter::literal(Sort sort) {
    static const std::vector<std::pair<std::string, int>> integers = {
        {"010", 4}, {"3", 4}, {"7_8", 8}, {"0", 4}, {"2_2", 2}, {"19", 4}, {"1_wp", 8}};
    static const std::vector<std::pair<std::string, int>> reals = {
        {"0.1", 4},  {"1.0_8", 8}, {"1d-3", 8},   {".5", 4},      {"2.", 4},
        {"1.e1", 4}, {"3.3D0", 8}, {"0.7_wp", 8}, {"1.1_16", 16}, {"12E-1", 4}};
    static const std::vector<std::pair<std::string, int>> complexes = {
        {"(1.5,-2)", 4}, {"(0, 1)", 4}, {"(0.1d0, 0.3)", 8}};
    static const std::vector<std::pair<std::string, int>> logicals = {{".true.", 4}, {".FALSE.", 4}};
    static const std::vector<std::pair<std::string, int>> strings = {
        {"'b'", 1}, {"\"a c\"", 3}, {"'d''e '", 4}, {"' !'", 2}};
    const auto [text, kind] = dice_.among(sort == Integer   ? integers
                                          : sort == Real    ? reals
                                          : sort == Complex ? complexes
                                          : sort == Logical ? logicals
                                                            : strings);
    return {text, kind, largestDatum, 10, true};
}

std::string ExpressionWriter::subscript(int lower, int extent, bool openEnded) {
    const auto index = [&] { return std::to_string(lower + dice_.between(0, arrayExtent - 1)); };
    if (extent == 0) {
        return dice_.chance(70)
                   ? index()
                   : fmt::format("{} + modulo({}, {})", lower, leaf(Integer, {}).text, arrayExtent);
    }
    if (dice_.chance(12)) {
        Words listed(static_cast<std::size_t>(extent));
        std::ranges::generate(listed, index);
        return fmt::format("[{}]", fmt::join(listed, ","));
    }
    const int step = extent > 3 ? 1 : dice_.between(1, 2);
    const int first = lower + dice_.between(0, arrayExtent - 1 - (extent - 1) * step);
    const int last = first + (extent - 1) * step;
    if (dice_.chance(25)) {
        return fmt::format("{}:{}:{}", last, first, -step);
    }
    const bool toEnd = last + step > lower + arrayExtent - 1 && !openEnded && dice_.chance(70);
    return fmt::format("{}:{}{}", first == lower && dice_.chance(70) ? "" : std::to_string(first),
                       toEnd ? "" : std::to_string(last), step == 1 ? "" : ":2");
}

Term ExpressionWriter::leaf(Sort sort, const Shape& shape, bool variable) {
    if (shape.empty() && !variable && dice_.chance(20)) {
        return literal(sort);
    }
    auto fitting = entities_;
    std::erase_if(fitting, [&](const Entity& one) {
        return one.sort != sort || one.lowers.size() < shape.size() || (variable && one.constant);
    });
    const auto entity = dice_.among(fitting);
    auto extents = shape;
    while (extents.size() < entity.lowers.size()) {
        extents.insert(extents.begin() + dice_.between(0, static_cast<int>(extents.size())), 0);
    }
    Words subscripts;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        subscripts.push_back(subscript(entity.lowers[i], extents[i], entity.openEnded));
    }
    const bool whole = std::ranges::count(extents, arrayExtent) == std::ssize(extents) && !entity.openEnded;
    Term made{entity.name + (whole ? "" : fmt::format("({})", fmt::join(subscripts, ", "))) + entity.after,
              entity.kind, 1.5 * largestDatum, 10, entity.constant};
    if (dice_.chance(15)) {
        std::ranges::transform(made.text, made.text.begin(), [](unsigned char c) { return std::toupper(c); });
    }
    if (sort == Character && shape.empty() && dice_.chance(40)) {
        const int first = dice_.between(1, made.kind);
        made.kind = dice_.between(1, made.kind - first + 1);
        made.text += fmt::format("({}:{})", first == 1 ? "" : std::to_string(first), first + made.kind - 1);
    }
    return made;
}

Term ExpressionWriter::binary(const Term& left, const std::string& sign, const Term& right, int level) {
    const bool leftwards = level != power && level != comparison;
    const auto* gap = dice_.chance(50) ? " " : "";
    return {atLeast(left, leftwards ? level : level + 1) + gap + sign + gap +
                atLeast(right, level == power ? level : level + 1),
            std::max(left.kind, right.kind), 0, level, left.constant && right.constant};
}

Term ExpressionWriter::call(const std::string& name, const std::vector<Term>& arguments, int kind,
                            double bound) {
    Words texts;
    std::ranges::transform(arguments, std::back_inserter(texts), &Term::text);
    return {fmt::format("{}({})", name, fmt::join(texts, dice_.chance(50) ? "," : ", ")), kind, bound, 10,
            std::ranges::any_of(arguments, &Term::constant)};
}

Term ExpressionWriter::arithmetic(Sort sort, const Shape& shape, int depth) {
    auto left = term(sort, shape, depth);
    const auto rightSort = sort == Integer || dice_.chance(60) ? sort : dice_.chance(50) ? Integer : Real;
    auto right = term(rightSort, orScalar(shape), depth);
    const int kind = rightSort == Integer && sort != Integer ? left.kind : std::max(left.kind, right.kind);
    const auto sized = [&](Term made, double bound) {
        made.kind = kind;
        made.bound = bound;
        return made;
    };
    switch (dice_.between(0, 6)) {
    case 0:
        return {'-' + atLeast(left, product), left.kind, left.bound, sum, left.constant};
    case 1:
        return sized(binary(right, "*", left, product), left.bound * right.bound);
    case 2: {
        if (rightSort == Complex && right.kind == 16) { // its abs is the library's, as in `real`
            return left;
        }
        const auto divisor = binary(call("abs", {right}, 0, 0), "+", number(1), sum);
        auto made = sized(binary(left, "/", divisor, product), left.bound);
        made.kind = sort == Integer ? std::max(kind, 4) : kind;
        return made;
    }
    case 3: {
        auto made = binary(left, "**", number(2), power);
        made.kind = sort == Integer ? std::max(left.kind, 4) : left.kind;
        made.bound = left.bound * left.bound;
        // gfortran squares a short integer in its own kind.
        return (sort == Complex && left.constant) || (sort == Integer && left.kind < 4) ? left : made;
    }
    default:
        return sized(dice_.chance(50) ? binary(left, "+", right, sum) : binary(right, "-", left, sum),
                     left.bound + right.bound);
    }
}

Term ExpressionWriter::reduction(Sort sort, const Shape& shape, int depth) {
    auto whole = shape;
    const int along = dice_.between(0, static_cast<int>(shape.size()));
    const bool everything = shape.empty() && dice_.chance(70);
    whole.insert(whole.begin() + along, dice_.between(1, 3));
    whole.resize(everything && dice_.chance(50) ? 2 : whole.size(), 2);
    if (whole.size() > 2) {
        return leaf(sort, shape);
    }
    const auto name =
        sort == Logical   ? dice_.among<std::string>({"any", "all"})
        : sort == Complex ? "sum"
        : sort == Real    ? dice_.among<std::string>({"sum", "maxval", "minval"})
                       : dice_.among<std::string>({"sum", "maxval", "minval", "count", "maxloc", "minloc"});
    const bool locates = name.ends_with("loc");
    std::vector arguments = {term(name == "count"               ? Logical
                                  : locates && dice_.chance(50) ? Real
                                                                : sort,
                                  whole, depth)};
    if (locates && whole.size() > shape.size() + 1) {
        return leaf(sort, shape);
    }
    if (!everything || locates) {
        arguments.push_back(dice_.chance(50) ? number(along + 1) : named("dim", number(along + 1)));
    }
    if ((name == "sum" || locates) && dice_.chance(40)) {
        const auto mask = term(Logical, whole, depth);
        arguments.push_back(arguments.size() == 1 && dice_.chance(50) ? mask : named("mask", mask));
    }
    const bool counts = locates || name == "count";
    return call(name, arguments, counts ? 4 : arguments[0].kind,
                counts ? 36 : arguments[0].bound * countOf(whole));
}

Term ExpressionWriter::rearrangement(Sort sort, const Shape& shape, int depth) {
    const auto same = [&](const std::string& name, std::vector<Term> arguments) {
        return call(name, arguments, arguments[0].kind, arguments[0].bound);
    };
    if (shape.empty()) {
        const auto chosen = leaf(sort, shape);
        return same("merge", {chosen, chosen, term(Logical, orScalar(shape), depth)});
    }
    if (dice_.chance(30)) {
        return same("cshift", {term(sort, shape, depth), number(dice_.between(-4, 4)),
                               number(dice_.between(1, static_cast<int>(shape.size())))});
    }
    if (shape.size() == 2) {
        const int along = dice_.between(0, 1);
        return dice_.chance(50) ? same("transpose", {term(sort, {shape[1], shape[0]}, depth)})
                                : same("spread", {term(sort, {shape.at(along == 0 ? 1 : 0)}, depth),
                                                  number(along + 1), number(shape.at(along == 0 ? 0 : 1))});
    }
    if (sort == Logical || dice_.chance(40)) {
        return same("reshape", {term(sort, {shape[0], 2}, depth), word(fmt::format("[{}]", shape[0]))});
    }
    Words items(static_cast<std::size_t>(shape[0]));
    std::ranges::generate(items, [&] { return leaf(sort, {}).text; });
    const auto* type = sort == Integer ? "integer(8)" : sort == Real ? "real(kind=8)" : "complex(8)";
    const auto listed = sort == Integer && dice_.chance(40) ? fmt::format("(2*n - 1, n = 1, {})", shape[0])
                                                            : fmt::format("{}", fmt::join(items, ", "));
    return {dice_.chance(50) ? fmt::format("[{} :: {}]", type, listed)
                             : fmt::format("(/ {} :: {} /)", type, listed),
            8, 1.5 * largestDatum, 10, true};
}

Term ExpressionWriter::inquiry() {
    auto arrays = entities_;
    std::erase_if(arrays, [](const Entity& one) { return one.lowers.empty() || one.openEnded; });
    const auto array = dice_.among(arrays);
    const auto along = number(dice_.between(1, static_cast<int>(array.lowers.size())));
    switch (dice_.between(0, 3)) {
    case 0:
        return call("size", {leaf(array.sort, {dice_.between(1, 3)})}, 4, 36);
    case 1:
        return call(dice_.among<std::string>({"kind", "digits", "range"}),
                    {leaf(dice_.chance(50) ? Real : Integer, {})}, 4, 5000);
    default:
        return call(dice_.among<std::string>({"lbound", "ubound", "size"}),
                    {word(array.name + array.after), along}, 4, 36);
    }
}

Term ExpressionWriter::integer(const Shape& shape, int depth) {
    const auto wide = [&](const Shape& of) {
        const auto inner = term(Integer, of, depth);
        return call("int", {inner, named("kind", number(8))}, 8, inner.bound);
    };
    switch (dice_.between(0, 10)) {
    case 0:
        return reduction(Integer, shape, depth);
    case 1:
        return shape.empty() ? inquiry() : leaf(Integer, shape);
    case 2: {
        const auto rounded = term(Real, shape, depth);
        return call(dice_.among<std::string>({"int", "nint", "floor", "ceiling"}), {rounded}, 4,
                    rounded.bound + 1);
    }
    case 3: {
        const std::vector both = {wide(shape), wide(orScalar(shape))};
        return call(dice_.among<std::string>({"max", "min", "sign", "dim", "iand", "ior", "ieor"}), both, 8,
                    2 * (both[0].bound + both[1].bound));
    }
    case 4:
        return call(dice_.chance(50) ? "mod" : "modulo",
                    {wide(shape), word(dice_.among<std::string>({"3_8", "-4_8", "7_8"}))}, 8, 7);
    case 5: {
        const auto bits = wide(shape);
        return dice_.chance(50)
                   ? call(dice_.among<std::string>({"popcnt", "leadz", "trailz"}), {bits}, 4, 64)
                   : call(dice_.among<std::string>({"ibset", "ibclr", "shifta", "shiftl", "ishft"}),
                          {bits, number(dice_.between(0, 5))}, 8, 32 * bits.bound + 32);
    }
    case 6:
        return dice_.chance(40) ? call("len_trim", {term(Character, shape, depth)}, 4, 100)
                                : call(dice_.among<std::string>({"index", "scan", "verify"}),
                                       {term(Character, shape, depth), leaf(Character, {})}, 4, 100);
    default:
        return arithmetic(Integer, shape, depth);
    }
}

Term ExpressionWriter::real(const Shape& shape, int depth) {
    const auto forLibrary = [&] { // gfortran's library for real(16) can be off in the last digit
        const auto variable = leaf(Real, shape, true);
        return variable.kind == 16 ? call("dble", {variable}, 8, variable.bound) : variable;
    };
    switch (dice_.between(0, 8)) {
    case 0:
        return reduction(Real, shape, depth);
    case 1: {
        const auto argument = forLibrary();
        return call(dice_.among<std::string>({"sin", "cos", "atan", "tanh", "erf", "asinh"}), {argument},
                    argument.kind, 5);
    }
    case 2: {
        const auto inner = forLibrary();
        const auto positive = binary(call("abs", {inner}, 0, 0), "+", number(1), sum);
        auto made = dice_.chance(70)
                        ? call(dice_.among<std::string>({"sqrt", "log", "log10"}), {positive}, 0, 0)
                        : binary(positive, "**",
                                 dice_.chance(50) ? number(dice_.between(-3, 3)) : word("0.3"), power);
        made.kind = inner.kind;
        made.bound = 1e5;
        return made;
    }
    case 3: {
        const auto inner = term(dice_.chance(50) ? Integer : Real, shape, depth);
        const int kind = dice_.among<int>({4, 8, 10, 16});
        return kind == 8 ? call("dble", {inner}, 8, inner.bound)
                         : call("real", {inner, number(kind)}, kind, inner.bound);
    }
    case 4: {
        // In maxval, gfortran 12 takes the part of a complex sum from a temporary that it has not set.
        const auto inner = leaf(Complex, shape);
        return call(dice_.chance(50) ? "real" : "aimag", {inner}, inner.kind, inner.bound);
    }
    case 5: {
        const auto inner = term(Real, shape, depth);
        return call(dice_.among<std::string>({"abs", "aint", "anint"}), {inner}, inner.kind, inner.bound + 1);
    }
    default:
        return arithmetic(Real, shape, depth);
    }
}

Term ExpressionWriter::complex(const Shape& shape, int depth) {
    switch (dice_.between(0, 4)) {
    case 0: {
        const std::vector parts = {term(Real, shape, depth), term(Integer, orScalar(shape), depth),
                                   number(dice_.chance(50) ? 4 : 8)};
        return call("cmplx", parts, std::stoi(parts[2].text), parts[0].bound + parts[1].bound);
    }
    case 1: {
        const auto inner = term(Complex, shape, depth);
        return call("conjg", {inner}, inner.kind, inner.bound);
    }
    case 2:
        return reduction(Complex, shape, depth);
    default:
        return arithmetic(Complex, shape, depth);
    }
}

Term ExpressionWriter::logical(const Shape& shape, int depth) {
    static const Words relations = {
        "==", "/=", "<", "<=", ">", ">=", ".eq.", ".NE.", ".lt.", ".le.", ".GT.", ".ge."};
    Term made;
    switch (dice_.between(0, 6)) {
    case 0:
        return reduction(Logical, shape, depth);
    case 1:
        made = term(Logical, shape, depth);
        return {".not." + atLeast(made, comparison), made.kind, 0, negation, made.constant};
    case 2:
    case 3: {
        const auto [sign, level] = dice_.among<std::pair<std::string, int>>(
            {{".and.", conjunction}, {".OR.", disjunction}, {".eqv.", equivalence}, {".neqv.", equivalence}});
        const auto left = term(Logical, orScalar(shape), depth);
        return binary(left, sign, term(Logical, shape, depth), level);
    }
    default: {
        const auto sort = dice_.among<Sort>({Integer, Real, Character});
        const auto left = term(sort, shape, depth);
        const auto right = term(sort == Real && dice_.chance(40) ? Integer : sort, orScalar(shape), depth);
        made = binary(left, dice_.among(relations), right, comparison);
        made.kind = 4;
        return made;
    }
    }
}

Term ExpressionWriter::character(const Shape& shape, int depth) {
    const auto left = term(Character, shape, depth);
    if (dice_.chance(40)) {
        return call(dice_.among<std::string>({"trim", "adjustl", "adjustr"}), {left}, left.kind, 0);
    }
    return binary(left, "//", leaf(Character, orScalar(shape)), joining);
}

} // namespace rankdbg::test
