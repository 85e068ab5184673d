#include "agent/breakpoints/placement.hpp"

#include "base/text.hpp"
#include "symbols/statements/callbacks.hpp"
#include "symbols/statements/generic_names.hpp"
#include "symbols/statements/statement_map.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

struct Statements {
    const symbols::StatementMap* map = nullptr;
    mi::Address bias = 0;
};

Statements statementsAt(symbols::Program& program, mi::Address pc) {
    const auto image = program.imageAt(pc);
    return image ? Statements{symbols::StatementMap::at(*image->binary, pc - image->bias), image->bias}
                 : Statements{};
}

// Where the line or the procedure begins, after a file's name.
std::size_t afterFile(std::string_view location) {
    for (auto at = location.size(); at > 0; --at) {
        if (location[at - 1] == ':' && !location.substr(at).starts_with(':') &&
            !location.substr(0, at).ends_with("::")) {
            return at;
        }
    }
    return 0;
}

std::optional<int> lineIn(std::string_view location) {
    const auto last = trim(location.substr(afterFile(location)));
    return std::ranges::all_of(last, isDigit) ? parseInt(last) : std::nullopt;
}

} // namespace

Placement placeSite(symbols::Program& program, const mi::CodePoint& site, std::string_view location) {
    Placement placed{site};
    if (location.starts_with('*') || !site.place.line) {
        return placed;
    }
    const auto asked = lineIn(location);
    bool inSetUp = false;
    if (const auto [map, bias] = statementsAt(program, site.address); map != nullptr) {
        const auto stop = map->stopFor(site.address - bias, asked);
        inSetUp = stop.first;
        placed.at.address = stop.address + bias;
        placed.at.place.line = stop.line;
        if (baseName(stop.path) != site.place.file) {
            placed.at.place.file = baseName(stop.path);
            placed.at.place.path = stop.path;
        }
        if (stop.mayRepeat && placed.at.address != site.address) {
            placed.onceAfter = site.address;
        }
        if (stop.early) {
            placed.note = "The compiler files the start of the enclosing construct under this "
                          "line too. The stop comes before both, when the construct's names are not yet set.";
        }
    }
    if (const int line = placed.at.place.line.value_or(0); asked && asked != line) {
        const auto why = inSetUp ? "comes before the procedure's first statement" : "has no code of its own";
        placed.note = fmt::format("Line {} {}, so the breakpoint is at line {}.", *asked, why, line) +
                      (placed.note ? ' ' + *placed.note : "");
    }
    return placed;
}

std::set<std::string> fortranSynonyms(symbols::Program& program, std::string_view location,
                                      std::optional<mi::Address> found) {
    const auto file = location.substr(0, afterFile(location));
    const auto name = toLower(trim(location.substr(file.size())));
    if (name.empty() || isDigit(name.front()) ||
        !std::ranges::all_of(name, [](char c) { return isNameChar(c) || c == ':'; })) {
        return {};
    }
    std::set<std::string> names;
    if (found) { // a specific that shares the generic name is in the generic's own module
        if (const auto image = program.imageAt(*found)) {
            names = symbols::specificsIn(*image->binary, image->binary->unitAt(*found - image->bias), name);
        }
        return names;
    }
    for (const auto& image : program.imagesWithDebugInformation()) {
        names.merge(symbols::specificsIn(*image.binary, name));
    }
    if (const auto lower = std::string(file) + name; lower != location) {
        names.insert(lower);
    }
    return names;
}

std::optional<mi::Address> bodyAfter(symbols::Program& program, mi::Address pc) {
    const auto [map, bias] = statementsAt(program, pc);
    const auto body = map != nullptr ? map->bodyAfter(pc - bias) : std::nullopt;
    return body ? std::optional(*body + bias) : std::nullopt;
}

bool inDetour(symbols::Program& program, mi::Address pc) {
    const auto [map, bias] = statementsAt(program, pc);
    return map != nullptr && map->inDetour(pc - bias);
}

void correctLine(symbols::Program& program, mi::CodePoint& point, bool caller) {
    const auto pc = point.address - (caller ? 1 : 0);
    const auto [map, bias] = point.place.line ? statementsAt(program, pc) : Statements{};
    if (const auto line = map != nullptr ? map->correctedLine(pc - bias) : std::nullopt) {
        point.place.line = line;
    }
}

std::vector<std::string> callbackLocations(symbols::Program& program, const mi::CodePoint& from) {
    constexpr std::size_t most = 16; // each costs every step two commands
    std::vector<std::string> locations;
    if (const auto image = from.place.line ? program.imageAt(from.address) : std::nullopt) {
        const symbols::SourceLine here{from.place.path.value_or(""), from.place.line.value_or(0)};
        for (const auto& [path, line] :
             symbols::callbacksAround(*image->binary, from.address - image->bias, here)) {
            if (locations.size() < most) {
                locations.push_back(fmt::format("'{}':{}", path, line));
            }
        }
    }
    return locations;
}

} // namespace rankdbg::agent
