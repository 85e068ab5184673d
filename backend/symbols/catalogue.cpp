#include "symbols/catalogue.hpp"

#include "base/text.hpp"
#include "symbols/source_file.hpp"
#include "symbols/type.hpp"

#include <algorithm>
#include <set>

namespace rankdbg::symbols {
namespace {

void addEntities(const Die& scope, Catalogue::Names& names) {
    for (const Die& child : scope.children()) {
        if (child.tag() == DW_TAG_common_block) {
            addEntities(child, names);
        } else if (isEntity(child) && !child.own(DW_AT_declaration)) {
            names.emplace(toLower(child.name()), child);
        }
    }
}

void addProceduresWithCommon(const Die& scope, std::set<std::string>& names) {
    const auto isOwnCommon = [](const Die& die) {
        return die.tag() == DW_TAG_common_block && !isCommonOfMpi(die);
    };
    for (const Die& child : scope.children()) {
        if (child.tag() == DW_TAG_module && scope.tag() != DW_TAG_module) {
            addProceduresWithCommon(child, names);
        } else if (child.tag() == DW_TAG_subprogram && std::ranges::any_of(child.children(), isOwnCommon)) {
            names.insert(toLower(child.name()));
        }
    }
}

// Every file that includes a header describes its contents anew.
void addOnce(const Die& die, Catalogue::Names& names) {
    const auto meaning = [](const Die& one) {
        return std::pair(one.number(DW_AT_const_value), Type(one, {}).size());
    };
    auto name = toLower(die.name());
    const auto [first, last] = names.equal_range(name);
    if (std::none_of(first, last, [&](const auto& entry) { return meaning(entry.second) == meaning(die); })) {
        names.emplace(std::move(name), die);
    }
}

} // namespace

std::vector<std::filesystem::path> fortranFilesIn(const std::set<std::filesystem::path>& folders) {
    constexpr std::size_t most = 5000;
    std::vector<std::filesystem::path> files;
    for (const auto& folder : folders) {
        std::error_code failed;
        for (std::filesystem::directory_iterator entry(folder, failed);
             !failed && entry != std::filesystem::directory_iterator() && files.size() < most;
             entry.increment(failed)) {
            const auto ending = toLower(entry->path().extension().string());
            if (ending == ".f" || ending == ".f90" || ending == ".f95" || ending == ".f03" ||
                ending == ".f08") {
                files.push_back(entry->path());
            }
        }
    }
    return files;
}

bool isEntity(const Die& die) {
    const int tag = die.tag();
    return (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter || tag == DW_TAG_constant ||
            tag == DW_TAG_subprogram || tag == DW_TAG_structure_type) &&
           !die.name().empty();
}

bool isCommonOfMpi(const Die& block) {
    return block.name().starts_with("mpi_fortran_") || block.name().starts_with("mpipriv");
}

Catalogue& Catalogue::of(Binary& binary) {
    static std::unordered_map<const Binary*, Catalogue> all;
    return all.try_emplace(&binary, binary).first->second;
}

const Catalogue::Names& Catalogue::modules() {
    if (modules_) {
        return *modules_;
    }
    auto& names = modules_.emplace();
    for (const Die& unit : binary_.units()) {
        for (const Die& child : unit.isFortran() ? unit.children() : std::vector<Die>()) {
            if (child.tag() == DW_TAG_module && !child.flag(DW_AT_declaration)) {
                names.emplace(toLower(child.name()), child);
            }
        }
    }
    return names;
}

bool Catalogue::hasCommonIn(const std::string& procedure) {
    if (!withCommon_) {
        auto& names = withCommon_.emplace();
        for (const Die& unit : binary_.units()) {
            if (unit.isFortran()) {
                addProceduresWithCommon(unit, names);
            }
        }
    }
    return withCommon_->contains(procedure);
}

const Catalogue::Names& Catalogue::membersOf(const Die& module) {
    const auto [entry, fresh] = members_.try_emplace(module.key());
    if (fresh) {
        addEntities(module, entry->second);
    }
    return entry->second;
}

const Catalogue::Names& Catalogue::globals() {
    if (globals_) {
        return *globals_;
    }
    auto& names = globals_.emplace();
    for (const Die& unit : binary_.units()) {
        const bool fortran = unit.isFortran();
        for (const Die& child : unit.children()) {
            const int tag = child.tag();
            if ((tag == DW_TAG_variable && child.own(DW_AT_location)) ||
                (tag == DW_TAG_subprogram && (child.own(DW_AT_low_pc) || child.own(DW_AT_ranges))) ||
                (fortran && tag == DW_TAG_structure_type && child.own(DW_AT_name))) {
                names.emplace(toLower(child.name()), child);
            }
        }
    }
    return names;
}

const Catalogue::Names& Catalogue::declarationsOfC() {
    if (declarationsOfC_) {
        return *declarationsOfC_;
    }
    auto& names = declarationsOfC_.emplace();
    for (const Die& unit : binary_.units()) {
        for (const Die& child : unit.isFortran() ? std::vector<Die>() : unit.children()) {
            const int tag = child.tag();
            if (tag == DW_TAG_enumeration_type) {
                std::ranges::for_each(child.children(), [&](const Die& one) { addOnce(one, names); });
            } else if ((tag == DW_TAG_typedef || tag == DW_TAG_structure_type) && child.own(DW_AT_name) &&
                       Type(child, {}).kind() != Type::Kind::Undescribed) {
                addOnce(child, names);
            }
        }
    }
    return names;
}

const std::vector<syntax::ScopingUnit>& Catalogue::outlineAround(const Die& scope) {
    return outlineOf(scope.sourcePath(), scope.origin().unit());
}

const syntax::ScopingUnit* Catalogue::unlinkedModule(const std::string& name) {
    if (!unlinked_) {
        std::set<std::filesystem::path> linked;
        std::set<std::filesystem::path> folders;
        std::error_code missing;
        for (const Die& unit : binary_.units()) {
            if (unit.isFortran()) {
                folders.insert(linked.insert(std::filesystem::weakly_canonical(unit.sourcePath(), missing))
                                   .first->parent_path());
            }
        }
        auto& found = unlinked_.emplace();
        for (const auto& file : fortranFilesIn(folders)) {
            for (const auto& unit :
                 linked.contains(file) ? std::span<const syntax::ScopingUnit>() : outlineOf(file, Die())) {
                if (unit.kind == syntax::ScopingUnit::Kind::Module) {
                    found.emplace(unit.name, &unit);
                }
            }
        }
    }
    return unlinked_->count(name) == 1 ? unlinked_->find(name)->second : nullptr;
}

const std::vector<syntax::ScopingUnit>& Catalogue::outlineOf(const std::filesystem::path& file,
                                                             const Die& unit) {
    const auto [entry, fresh] = outlines_.try_emplace(file);
    if (fresh) {
        entry->second = syntax::outlineOf(statementsOfFile(binary_, unit, file));
    }
    return entry->second;
}

const syntax::Declaration* Catalogue::declarationOf(const Die& variable) {
    const auto* unit = unitAround(variable);
    const auto name = toLower(variable.name());
    return unit != nullptr && unit->declarations.contains(name) ? &unit->declarations.at(name) : nullptr;
}

const syntax::ScopingUnit* Catalogue::unitOf(const Die& scope) {
    using Kind = syntax::ScopingUnit::Kind;
    const auto line = scope.line();
    const bool module = scope.tag() == DW_TAG_module;
    const syntax::ScopingUnit* found = nullptr;
    for (const auto& unit : outlineAround(scope)) {
        const bool unnamedMain = unit.name.empty() && scope.flag(DW_AT_main_subprogram);
        if (unit.kind == (module ? Kind::Module : Kind::Procedure) &&
            (unnamedMain || (scope.named(unit.name) && (module || unit.holds(line))) ||
             (scope.flag(DW_AT_main_subprogram) && unit.firstLine == line))) {
            found = &unit;
        }
    }
    return found;
}

} // namespace rankdbg::symbols
