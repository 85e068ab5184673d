#include "agent/designator.hpp"

#include "agent/expression.hpp"
#include "model/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace rankdbg::agent {
namespace {

constexpr auto none = std::string_view::npos;

// The length of `.and.` or the like at the start, or 0.
std::size_t dottedLength(std::string_view text) {
    constexpr std::array words = {".and.", ".or.", ".not.", ".eqv.", ".neqv.", ".xor.",  ".eq.",
                                  ".ne.",  ".lt.", ".le.",  ".gt.",  ".ge.",   ".true.", ".false."};
    const auto start = toLower(text.substr(0, 7));
    const auto* found =
        std::ranges::find_if(words, [&](const char* word) { return start.starts_with(word); });
    return found == words.end() ? 0 : std::string_view(*found).size();
}

// Just past the parenthesis that closes the one at `open`.
std::size_t pastClosing(std::string_view text, std::size_t open) {
    int depth = 0;
    for (auto at = open; at < text.size(); at += tokenLength(text.substr(at))) {
        depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
        if (depth == 0) {
            return at + 1;
        }
    }
    return none;
}

bool startsName(std::string_view text, std::size_t at) {
    return at < text.size() && isNameChar(text[at]) && !isDigit(text[at]);
}

// Gives the position after it.
std::size_t readPart(std::string_view text, std::size_t at, Part& part) {
    auto end = at + tokenLength(text.substr(at));
    while (text.substr(end).starts_with("::") && startsName(text, end + 2)) {
        end += 2 + tokenLength(text.substr(end + 2));
    }
    part.name = toLower(text.substr(at, end - at));
    const auto open = skipBlanks(text, end);
    const auto close = text.substr(open).starts_with('(') ? pastClosing(text, open) : none;
    if (close == none) {
        return end;
    }
    const auto subscripts = splitOutside(text.substr(open + 1, close - open - 2), ',');
    part.subscripts.emplace(subscripts.begin(), subscripts.end());
    return close;
}

bool endsInUnaryStar(std::string_view text) {
    if (!text.ends_with('*')) {
        return false;
    }
    const auto before = trim(text.substr(0, text.size() - 1));
    return before.empty() || std::string_view("(,=<>+-/").find(before.back()) != none;
}

std::optional<Bounds> parseBounds(std::string_view text) {
    const auto colon = text.find(':');
    const auto lower = colon == none ? 1 : parseIndex(text.substr(0, colon));
    const auto last = text.substr(colon + 1);
    const auto upper = parseIndex(last);
    return lower && (upper || last == "*") ? std::optional(Bounds{*lower, upper}) : std::nullopt;
}

} // namespace

std::optional<Designator> findDesignator(std::string_view expression, std::size_t from) {
    for (auto at = from; at < expression.size();) {
        const auto before = trim(expression.substr(0, at));
        if (const auto dotted = dottedLength(expression.substr(at)); dotted > 0) {
            at += dotted;
        } else if (expression[at] == '.') { // within a number such as 1.d0
            at += 1 + (startsName(expression, at + 1) ? tokenLength(expression.substr(at + 1)) : 0);
        } else if (!startsName(expression, at) || before.ends_with('%')) {
            at += tokenLength(expression.substr(at));
        } else {
            Designator found{.at = at, .starred = endsInUnaryStar(before)};
            for (auto next = at; startsName(expression, next);) {
                const auto end = readPart(expression, next, found.parts.emplace_back());
                found.length = end - at;
                next = skipBlanks(expression, end);
                next = expression.substr(next).starts_with('%') ? skipBlanks(expression, next + 1) : none;
            }
            return found;
        }
    }
    return std::nullopt;
}

bool isKeyword(std::string_view name) {
    constexpr std::array keywords = {"rank",   "size",      "shape",  "loc",     "kind",      "abs",
                                     "mod",    "modulo",    "floor",  "ceiling", "cmplx",     "lbound",
                                     "ubound", "allocated", "single", "double",  "precision", "associated"};
    return std::ranges::find(keywords, name) != keywords.end();
}

std::string padLiteral(std::string text, std::size_t length) {
    auto at = skipBlanks(text, 0);
    const bool assigns = text[at] == '=';
    at = skipBlanks(text, at + 1);
    const auto size = tokenLength(std::string_view(text).substr(at));
    if (assigns && size >= 2 && text[at] == '\'' && text[at + size] != '\'' && size - 2 < length) {
        text.insert(at + size - 1, length - (size - 2), ' ');
    }
    return text;
}

FortranType parseFortranType(std::string_view type) {
    FortranType scalar{.element = std::string(type)};
    const auto open = type.rfind(" (");
    if (!type.ends_with(')') || open == none || type.starts_with("PTR TO") || stringLength(type)) {
        return scalar;
    }
    constexpr std::string_view attribute = ", allocatable";
    auto element = type.substr(0, open);
    FortranType array{.allocatable = element.ends_with(attribute)};
    element.remove_suffix(array.allocatable ? attribute.size() : 0);
    array.element = element;
    for (const auto dimension : split(type.substr(open + 2, type.size() - open - 3), ',')) {
        const auto bounds = parseBounds(dimension);
        if (!bounds && dimension != ":") {
            return scalar; // a procedure, with the types of its arguments
        }
        array.shapeless = array.shapeless || !bounds;
        array.bounds.push_back(bounds.value_or(Bounds{}));
    }
    return array.bounds.empty() ? scalar : array;
}

std::optional<std::size_t> stringLength(std::string_view type) {
    std::optional<std::int64_t> length;
    if (type.starts_with("character*")) {
        length = parseIndex(type.substr(10));
    } else if (type.starts_with("character (") && type.ends_with(')')) {
        length = parseIndex(type.substr(11, type.size() - 12));
    }
    return length && *length >= 0 ? std::optional(static_cast<std::size_t>(*length)) : std::nullopt;
}

std::vector<Component> parseComponents(std::string_view definition) {
    std::vector<Component> components;
    for (const auto line : split(definition, '\n')) {
        if (const auto colons = line.rfind(" :: "); colons != none) {
            const auto type = trim(line.substr(0, colons));
            const auto rest = line.substr(colons + 4);
            const std::string name(rest.substr(0, tokenLength(rest)));
            components.push_back({name,
                                  rest == name && !type.starts_with("Type ") && !type.starts_with("PTR"),
                                  components.empty() && type == "Type " + name});
        }
    }
    return components;
}

std::optional<std::int64_t> parseIndex(std::string_view text) {
    std::int64_t number = 0;
    const auto read = std::from_chars(text.begin(), text.end(), number);
    return read.ec == std::errc() && read.ptr == text.end() ? std::optional(number) : std::nullopt;
}

} // namespace rankdbg::agent
