#include "symbols/scope.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <ranges>

namespace rankdbg::symbols {
namespace {

using syntax::ScopingUnit;

// Optimised code leaves what it has no copy of, such as static variables, to the abstract entry.
std::vector<Die> declarationsIn(const Die& scope) {
    auto found = scope.children();
    if (scope.origin() != scope) {
        std::set<const void*> copied;
        for (const Die& child : found) {
            copied.insert(child.origin().key());
        }
        for (const Die& child : scope.origin().children()) {
            if (!copied.contains(child.key())) {
                found.push_back(child);
            }
        }
    }
    for (std::size_t at = 0, count = found.size(); at < count; ++at) {
        if (found[at].tag() == DW_TAG_common_block) {
            std::ranges::copy(found[at].children(), std::back_inserter(found));
        }
    }
    std::erase_if(found, [](const Die& die) { return !isEntity(die); });
    return found;
}

// A type and its constructor have one name, and an expression means the data if there is any.
std::optional<Symbol> theOnly(std::vector<Symbol> found, const std::string& name) {
    if (std::ranges::any_of(found, &Symbol::isData)) {
        std::erase_if(found, [](const Symbol& symbol) { return !symbol.isData(); });
    }
    const auto isType = [](const Symbol& symbol) { return symbol.isType(); };
    if (found.size() > 1 && !std::ranges::all_of(found, isType)) {
        std::set<std::string> names;
        for (const auto& symbol : found) {
            names.insert(symbol.fullName());
        }
        if (names.contains(name)) {
            invalid(fmt::format(
                "Several things are called \"{}\", and the debug information does not say which is "
                "meant here: {}. Keep the source where it was compiled.",
                name, join({names.begin(), names.end()}, ", ")));
        }
        invalid(fmt::format("Several modules have a \"{}\". Write one of {}.", name,
                            join({names.begin(), names.end()}, ", ")));
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

} // namespace

Symbol Scope::Level::self() const {
    return {scopes.back(), image, scopes.back().tag() == DW_TAG_module ? toLower(scopes.back().name()) : ""};
}

Scope::Scope(const Activation& activation) : activation_(activation), modules_(activation.program()) {
    std::vector<Die> scopes(activation.scopes().begin(), activation.scopes().end());
    constexpr std::size_t mostLevels = 32;
    while (!scopes.empty() && levels_.size() < mostLevels) {
        Binary& binary = *activation.image().binary;
        Die outer = binary.parentOf(scopes.back().origin());
        addLevel(std::exchange(scopes, {}), activation.image());
        for (; outer.tag() == DW_TAG_lexical_block; outer = binary.parentOf(outer)) {
            scopes.push_back(outer);
        }
        if (outer.tag() == DW_TAG_subprogram || outer.tag() == DW_TAG_module) {
            scopes.push_back(outer);
        } else {
            scopes.clear();
        }
    }
    // A submodule is called `ancestor.own`, and sees all that its ancestor has.
    const auto module = levels_.empty() ? "" : levels_.back().self().module;
    if (const auto dot = module.find('.'); dot != std::string::npos) {
        if (const auto ancestor = modules_.named(module.substr(0, dot))) {
            addLevel({ancestor->die}, ancestor->image);
        }
    }
}

void Scope::addLevel(std::vector<Die> scopes, const Image& image) {
    auto& catalogue = Catalogue::of(*image.binary);
    Level level{.scopes = std::move(scopes), .image = image};
    level.unit = catalogue.unitOf(level.scopes.back());
    // The region of an OpenMP directive is a procedure that the source does not have.
    const auto& at = activation_.frame().position();
    if (baseName(at.file) == baseName(level.scopes.back().sourcePath())) {
        for (const auto& unit : catalogue.outlineAround(level.scopes.back())) {
            if (unit.kind == ScopingUnit::Kind::Construct &&
                (level.unit == nullptr || level.unit->holds(unit.firstLine))) {
                level.constructs.push_back(&unit);
            }
        }
    }
    levels_.push_back(std::move(level));
}

// The lines of the innermost construct that declares a variable, if one does. gfortran and flang both give
// such a variable the range of the whole procedure.
std::optional<std::pair<int, int>> Scope::constructOf(const Level& level, const Die& variable) {
    const int declared = variable.line();
    for (const auto& loop : level.unit != nullptr ? level.unit->loops : std::vector<syntax::IndexedLoop>()) {
        if (loop.firstLine == declared && !variable.byGfortran()) {
            return std::pair(loop.firstLine, loop.lastLine);
        }
    }
    for (const auto& construct : std::views::reverse(level.constructs)) {
        if (construct->holds(declared)) {
            return std::pair(construct->firstLine, construct->lastLine);
        }
    }
    return std::nullopt;
}

// gfortran runs such a loop with a variable that it does not describe. The one that it describes is another.
bool Scope::isHiddenIndex(const Level& level, const std::string& name) const {
    const auto& at = activation_.frame().position();
    const auto hides = [&](const syntax::IndexedLoop& loop) {
        return loop.firstLine < at.line && at.line <= loop.lastLine &&
               std::ranges::count(loop.indices, name) > 0;
    };
    return level.unit != nullptr && std::ranges::any_of(level.unit->loops, hides) &&
           level.scopes.back().byGfortran() &&
           baseName(at.file) == baseName(level.scopes.back().sourcePath());
}

std::vector<Scope::Local> Scope::entitiesOf(const Level& level) const {
    const Die& procedure = level.scopes.back();
    const auto result =
        level.unit != nullptr && !level.unit->result.empty() ? level.unit->result : toLower(procedure.name());
    const int here = activation_.frame().position().line;
    std::vector<Local> found;
    for (const Die& scope : level.scopes) {
        auto declared = declarationsIn(scope);
        // gfortran files a variable that is typed implicitly under its first use, which may be in a
        // construct.
        const bool mayNest = scope != procedure || !scope.byGfortran();
        const auto linesOf = [&](const Die& die) { return mayNest ? constructOf(level, die) : std::nullopt; };
        std::erase_if(declared, [&](const Die& die) {
            const auto lines = linesOf(die);
            return lines ? here > lines->second || (here <= lines->first && here != lines->second)
                         : level.unit == nullptr && scope != procedure && scope.byGfortran() &&
                               die.line() > here;
        });
        std::ranges::stable_sort(declared, std::greater(),
                                 [&](const Die& die) { return linesOf(die); }); // the inner first
        for (const Die& die : declared) {
            const bool isResult = die.name().starts_with("__result");
            found.push_back({isResult ? result : toLower(die.name()),
                             {die, level.image},
                             die.tag() == DW_TAG_formal_parameter && !isResult});
        }
    }
    return found;
}

std::vector<Symbol> Scope::lookIn(const Level& level, const std::string& name) {
    if (level.scopes.back().tag() == DW_TAG_module) {
        const auto own = Modules::declaredIn(level.self(), name);
        return own.empty() ? modules_.used(level.self(), level.unit, name) : own;
    }
    if (isHiddenIndex(level, name)) {
        unavailable(fmt::format(
            "gfortran writes no debug information for {}, the index of a DO CONCURRENT or FORALL. "
            "Copy it to a variable inside the loop.",
            name));
    }
    auto own = entitiesOf(level);
    std::erase_if(own, [&](const Local& local) { return local.name != name; });
    const int here = activation_.frame().position().line;
    const int declared = own.empty() ? 0 : own.front().symbol.die.line();
    for (auto inner = level.constructs.rbegin(); inner != level.constructs.rend(); ++inner) {
        if ((*inner)->holds(here) && declared < (*inner)->firstLine && !(*inner)->uses.empty()) {
            if (auto used = modules_.used({Die(), level.image}, *inner, name); !used.empty()) {
                return used;
            }
        }
    }
    const bool region = level.scopes.back().flag(DW_AT_artificial);
    if (own.size() > 1 && level.unit == nullptr && !region && declared != own[1].symbol.die.line()) {
        invalid(
            fmt::format("Both line {} and line {} declare a \"{}\", and only the source says which is meant "
                        "here. Keep it where it was compiled.",
                        own[1].symbol.die.line(), declared, name));
    }
    return own.empty() ? modules_.used(level.self(), level.unit, name) : std::vector{own.front().symbol};
}

std::optional<Symbol> Scope::meaningOf(const std::string& name) {
    modules_.searchSources(false);
    auto found = visible(name);
    if (!found) {
        modules_.searchSources(true);
        found = visible(name);
    }
    return found ? found : anywhere(name);
}

std::optional<Symbol> Scope::visible(const std::string& name) {
    std::vector<Symbol> found;
    for (const Level& level : levels_) {
        for (const auto& symbol : lookIn(level, name)) {
            addSymbol(found, symbol);
        }
        // Two names that a USE could give cannot both be public, or the program could not use either.
        if (std::ranges::any_of(found, &Symbol::certain)) {
            break;
        }
        const auto* unit = level.unit;
        if (found.empty() && unit != nullptr && unit->declarations.contains(name) &&
            unit->declarations.at(name).certain && !procedure(name)) {
            throw Problem(
                ErrorKind::NoSymbol,
                fmt::format("No symbol \"{}\" in the debug information. {} declares it, but the compiler has "
                            "left it out, as it does what is never used.",
                            name, unit->name));
        }
    }
    return theOnly(std::move(found), name);
}

std::optional<Symbol> Scope::anywhere(const std::string& name) {
    std::vector<Symbol> found;
    for (const auto& module : modules_.all()) {
        for (const auto& symbol : Modules::declaredIn(module, name)) {
            addSymbol(found, symbol);
        }
    }
    if (std::ranges::any_of(found, &Symbol::isData)) {
        return theOnly(std::move(found), name);
    }
    for (const Image& image : activation_.program().imagesWithDebugInformation()) {
        for (auto [entry, last] = Catalogue::of(*image.binary).globals().equal_range(name); entry != last;
             ++entry) {
            addSymbol(found, {entry->second, image});
        }
        if (!found.empty()) {
            break;
        }
    }
    return theOnly(std::move(found), name);
}

std::optional<Symbol> Scope::inside(const std::string& owner, const std::string& name) {
    modules_.searchSources(true);
    if (const auto module = modules_.named(owner)) {
        const auto own = Modules::declaredIn(*module, name);
        return theOnly(own.empty() ? modules_.used(*module, module->unit(), name) : own, name);
    }
    auto host = attempt([&] { return visible(owner); }).value_or(std::nullopt);
    host = host && host->isProcedure() ? host : procedure(owner);
    if (!host) {
        throw Problem(ErrorKind::NoSymbol,
                      fmt::format("No module \"{}\" has debug information. `info modules` "
                                  "lists those that do.",
                                  owner));
    }
    std::vector<Symbol> found;
    for (const Die& die : declarationsIn(host->die)) {
        if (die.named(name)) {
            found.push_back({die, host->image});
        }
    }
    return theOnly(std::move(found), name);
}

std::optional<Symbol> Scope::declaredInC(const std::string& name) {
    for (const Image& image : activation_.program().imagesWithDebugInformation()) {
        const auto& names = Catalogue::of(*image.binary).declarationsOfC();
        if (names.count(name) > 1) {
            invalid(
                fmt::format("The files of C give \"{}\" several meanings. Print it in a frame of C.", name));
        }
        if (const auto found = names.find(name); found != names.end()) {
            return Symbol{found->second, image};
        }
    }
    return std::nullopt;
}

std::optional<Symbol> Scope::procedure(const std::string& name) {
    for (const Level& level : levels_) {
        if (level.self().isProcedure() && level.scopes.back().named(name)) {
            return level.self();
        }
    }
    const auto found = attempt([&] { return anywhere(name); }).value_or(std::nullopt);
    return found && found->isProcedure() ? found : std::nullopt;
}

std::vector<Scope::Local> Scope::locals() {
    auto found = levels_.empty() ? std::vector<Local>() : entitiesOf(levels_.front());
    std::set<std::string> seen;
    std::erase_if(found, [&](const Local& local) {
        const Die& die = local.symbol.die;
        const bool ofMpi =
            die.flag(DW_AT_external) && isCommonOfMpi(local.symbol.image.binary->parentOf(die));
        return !local.symbol.isData() || die.tag() == DW_TAG_constant || isArtificial(local.name) ||
               isHiddenIndex(levels_.front(), local.name) || ofMpi || !seen.insert(local.name).second;
    });
    return found;
}

} // namespace rankdbg::symbols
