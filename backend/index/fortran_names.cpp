#include "index/fortran_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <ranges>

namespace rankdbg::index {

using syntax::Definition;
using syntax::ScopingUnit;

FortranNames::FortranNames(std::string path, std::string_view text)
    : path_(std::move(path)), units_(syntax::outlineOf(syntax::statementsOf(
                                  withoutByteOrderMark(text), syntax::isFixedForm({}, path_)))) {}

std::vector<SourceSymbol> FortranNames::outline() const {
    std::vector<SourceSymbol> found;
    std::vector<const ScopingUnit*> around;
    for (const auto& unit : units_) {
        std::erase_if(around, [&](const ScopingUnit* outer) { return !outer->holds(unit.firstLine); });
        if (unit.kind == ScopingUnit::Kind::Construct || unit.name.empty()) {
            continue;
        }
        const bool isModule = unit.kind == ScopingUnit::Kind::Module;
        found.push_back({unit.name, isModule ? SymbolKind::Module : SymbolKind::Function,
                         around.empty() ? std::nullopt : std::optional(around.back()->name), path_,
                         unit.firstLine});
        around.push_back(&unit);
        for (const auto& [kind, name, type, line] : unit.definitions) {
            found.push_back({name,
                             kind == Definition::Kind::Type        ? SymbolKind::Type
                             : kind == Definition::Kind::Component ? SymbolKind::Member
                                                                   : SymbolKind::Function,
                             type.empty() ? unit.name : type, path_, line});
        }
        for (const auto& [name, declared] : unit.declarations) {
            if (isModule) {
                found.push_back({name, declared.value.empty() ? SymbolKind::Variable : SymbolKind::Constant,
                                 unit.name, path_, declared.line});
            }
        }
    }
    std::ranges::stable_sort(found, {}, &SourceSymbol::line);
    return found;
}

std::optional<SourceSymbol> FortranNames::declaredAround(int line, const std::string& name) const {
    for (const auto& unit : std::views::reverse(units_)) {
        if (const auto declared = unit.declarations.find(name);
            unit.holds(line) && declared != unit.declarations.end()) {
            return SourceSymbol{
                name, unit.kind == ScopingUnit::Kind::Module ? SymbolKind::Variable : SymbolKind::Local,
                unit.name, path_, declared->second.line};
        }
    }
    return std::nullopt;
}

std::optional<std::pair<std::string, std::string>> FortranNames::listedAround(int line,
                                                                              const std::string& name) const {
    for (const auto& unit : std::views::reverse(units_)) {
        for (const auto& use : unit.uses) {
            if (const auto listed = use.names.find(name); unit.holds(line) && listed != use.names.end()) {
                return std::pair(use.module, listed->second);
            }
        }
    }
    return std::nullopt;
}

} // namespace rankdbg::index
