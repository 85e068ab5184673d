#include "symbols/modules.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::symbols {
namespace {

// The USE statements as the debug information has them. `direct` gets what is imported by that name.
std::vector<syntax::Use> importsOf(const Symbol& scope, const std::string& name,
                                   std::vector<Symbol>& direct) {
    std::vector<syntax::Use> uses;
    const auto addName = [&](syntax::Use& use, const Die& import) {
        const Die target = import.reference(DW_AT_import);
        const auto local = toLower(import.own(DW_AT_name) ? import.name() : target.name());
        use.names.emplace(local, toLower(target.name()));
        if (local == name && isEntity(target)) {
            direct.push_back({target, scope.image, use.module});
        }
    };
    for (const Die& child : scope.die.origin().children()) {
        if (child.tag() == DW_TAG_imported_module) {
            auto& use = uses.emplace_back(syntax::Use{toLower(child.reference(DW_AT_import).name())});
            for (const Die& rename : child.children()) {
                addName(use, rename);
            }
        } else if (child.tag() == DW_TAG_imported_declaration) {
            const Die module = scope.image.binary->parentOf(child.reference(DW_AT_import));
            addName(uses.emplace_back(syntax::Use{toLower(module.name()), true}), child);
        }
    }
    return uses;
}

bool renamesAway(const std::vector<syntax::Use>& uses, const std::string& module, const std::string& name) {
    return std::ranges::any_of(uses, [&](const syntax::Use& use) {
        return use.module == module && std::ranges::any_of(use.names, [&](const auto& entry) {
                   return entry.second == name && entry.first != name;
               });
    });
}

} // namespace

std::string Symbol::fullName() const {
    return (module.empty() ? "" : module + "::") + toLower(die.name()) + parameter;
}

const syntax::ScopingUnit* Symbol::unit() const {
    return die ? Catalogue::of(*image.binary).unitOf(die) : source;
}

void Modules::searchSources(bool search) {
    if (std::exchange(searchesSources_, search) != search) {
        exported_.clear();
    }
}

void addSymbol(std::vector<Symbol>& symbols, const Symbol& symbol) {
    const auto same = std::ranges::find_if(symbols, [&](const Symbol& known) {
        return (symbol.die && known.die.origin() == symbol.die.origin()) ||
               (!known.module.empty() && known.fullName() == symbol.fullName() &&
                known.die.tag() == symbol.die.tag());
    });
    if (same == symbols.end()) {
        symbols.push_back(symbol);
    } else {
        same->certain = same->certain || symbol.certain;
    }
}

const std::vector<Image>& Modules::images() {
    if (!images_) {
        images_ = program_.imagesWithDebugInformation();
    }
    return *images_;
}

bool Modules::ownsGlobals(const std::string& name) {
    return named(name) || std::ranges::any_of(images(), [&](const Image& image) {
               return Catalogue::of(*image.binary).hasCommonIn(name);
           });
}

std::vector<Symbol> Modules::all() {
    std::vector<Symbol> found;
    for (const Image& image : images()) {
        for (const auto& [name, die] : Catalogue::of(*image.binary).modules()) {
            found.push_back({die, image, name});
        }
    }
    std::ranges::stable_sort(found, {}, &Symbol::module);
    return found;
}

std::optional<Symbol> Modules::named(const std::string& name) {
    for (const Image& image : images()) {
        const auto& modules = Catalogue::of(*image.binary).modules();
        if (const auto found = modules.find(name); found != modules.end()) {
            return Symbol{found->second, image, name};
        }
    }
    const auto ending = '.' + name; // a submodule is filed as `ancestor.own`
    for (const Image& image : images()) {
        for (const auto& [whole, die] : Catalogue::of(*image.binary).modules()) {
            if (whole.ends_with(ending)) {
                return Symbol{die, image, whole};
            }
        }
    }
    for (const Image& image : searchesSources_ ? images() : std::vector<Image>()) {
        if (const auto* source = Catalogue::of(*image.binary).unlinkedModule(name)) {
            return Symbol{.image = image, .module = name, .source = source};
        }
    }
    return std::nullopt;
}

std::vector<Symbol> Modules::declaredIn(const Symbol& module, const std::string& name) {
    std::vector<Symbol> found;
    if (module.source != nullptr && module.source->declarations.contains(name)) {
        found.push_back(module);
        found.back().parameter = name;
    }
    const auto [first, last] = Catalogue::of(*module.image.binary).membersOf(module.die).equal_range(name);
    for (auto member = first; member != last; ++member) {
        addSymbol(found, {member->second, module.image, module.module});
    }
    const auto* unit = found.empty() && module.die && !module.die.byGfortran() ? module.unit() : nullptr;
    if (unit != nullptr && unit->declarations.contains(name) && !unit->declarations.at(name).value.empty()) {
        found.push_back({.image = module.image,
                         .module = module.module,
                         .source = unit,
                         .parameter = name}); // flang omits them
    }
    return found;
}

// `listed`: a USE names it, so it is public, or the program would not have compiled.
std::vector<Symbol> Modules::exported(const std::string& module, const std::string& name, bool listed) {
    constexpr int deepest = 200;
    const auto [entry, fresh] = exported_.try_emplace({module, name});
    const auto definition = named(module);
    if (!definition) {
        return {};
    }
    const auto* unit = definition->unit();
    if (fresh && depth_ < deepest) {
        entry->second = declaredIn(*definition, name);
        if (entry->second.empty()) {
            ++depth_;
            entry->second = used(*definition, unit, name);
            --depth_;
        }
    }
    // A file that the module includes may hold a PUBLIC statement.
    const bool known = unit != nullptr && (!unit->includes || unit->isPublic.contains(name));
    if (!listed && known && !unit->exports(name)) {
        return {};
    }
    auto found = entry->second;
    for (auto& symbol : found) {
        symbol.certain = listed ? symbol.certain || found.size() == 1 : symbol.certain && known;
    }
    return found;
}

std::vector<Symbol> Modules::used(const Symbol& scope, const syntax::ScopingUnit* unit,
                                  const std::string& name) {
    std::vector<Symbol> direct;
    auto uses = importsOf(scope, name, direct);
    if (unit != nullptr) { // the source has the whole of each statement, but none that was included
        std::erase_if(uses, [&](const syntax::Use& use) {
            return !unit->includes || std::ranges::count(unit->uses, use.module, &syntax::Use::module) > 0;
        });
        uses.insert(uses.end(), unit->uses.begin(), unit->uses.end());
    }
    std::vector<Symbol> found;
    const auto add = [&](const std::string& module, const std::string& remote, bool listed) {
        for (const auto& symbol : exported(module, remote, listed)) {
            addSymbol(found, symbol);
        }
    };
    for (const auto& use : uses) {
        for (auto [entry, last] = use.names.equal_range(name); entry != last; ++entry) {
            add(use.module, entry->second, true);
        }
        if (!use.only && !renamesAway(uses, use.module, name)) {
            add(use.module, name, false);
        }
    }
    return found.empty() ? direct : found; // of a module that was compiled without -g
}

} // namespace rankdbg::symbols
