#include "index/unit_reader.hpp"

#include "base/system_paths.hpp"
#include "base/text.hpp"
#include "symbols/catalogue.hpp"

#include <filesystem>
#include <map>
#include <unordered_map>

namespace rankdbg::index {
namespace {

using symbols::Die;

constexpr int deepest = 200; // a damaged file must not exhaust the stack

// Empty for a file that is not the user's, and for the folders that some line tables list.
std::string ownPath(const std::string& path) {
    auto plain = std::filesystem::path(path).lexically_normal().string();
    const bool foreign = plain.ends_with('>') || plain.ends_with('/') || plain == "." ||
                         isSystemPath(plain) || plain.find("/include/c++/") != std::string::npos ||
                         plain.find("/lib/gcc/") != std::string::npos;
    return foreign ? "" : plain;
}

class UnitReader {
public:
    UnitReader(const Die& unit, bool withLocals, CommonMembers& known,
               const std::function<void(SourceSymbol)>& take)
        : fortran_(unit.isFortran()), withLocals_(withLocals), known_(known), take_(take) {}

    void walk(const Die& parent, const std::string& owner, int depth) {
        const auto children = depth < deepest ? parent.children() : std::vector<Die>();
        for (auto next = children.begin(); next != children.end();) {
            const Die& die = *next++;
            // In `typedef struct { ... } Name`, the name follows the structure.
            const bool named = next != children.end() && next->tag() == DW_TAG_typedef &&
                               next->reference(DW_AT_type).key() == die.key();
            const auto name = die.name().empty() && named ? next->name() : die.name();
            const auto inner = [&] {
                return owner.empty() || name.empty() ? owner + std::string(name)
                                                     : owner + "::" + std::string(name);
            };
            switch (die.tag()) {
            case DW_TAG_namespace:
                if (name != "std" && !name.starts_with("__")) {
                    walk(die, inner(), depth + 1);
                }
                break;
            case DW_TAG_module:
                if (!die.flag(DW_AT_declaration) && add(die, SymbolKind::Module, owner)) {
                    walk(die, std::string(name.substr(name.find('.') + 1)), depth + 1);
                }
                break;
            case DW_TAG_structure_type:
            case DW_TAG_class_type:
            case DW_TAG_union_type:
            case DW_TAG_enumeration_type:
            case DW_TAG_typedef:
                if (!fortran_ && !die.own(DW_AT_declaration) && !pathOf(die).empty()) {
                    add(die, SymbolKind::Type, owner);
                    walk(die, inner(), depth + 1);
                }
                break;
            case DW_TAG_subprogram:
                outermost_ = depth + 1;
                function(die, owner, depth);
                break;
            default:
                datum(die, owner, parent.tag());
            }
        }
    }

private:
    const std::string& pathOf(const Die& die) {
        const auto [entry, fresh] =
            paths_.try_emplace({die.origin().unit().key(), die.number(DW_AT_decl_file).value_or(-1)});
        if (fresh) {
            entry->second = ownPath(die.sourcePath());
        }
        return entry->second;
    }

    // A definition outside its class or namespace refers to the declaration inside.
    std::string ownerOf(const Die& die, const std::string& around) {
        const auto declared = declaredIn_.find(die.reference(DW_AT_specification).key());
        return declared != declaredIn_.end() ? declared->second : around;
    }

    bool add(const Die& die, SymbolKind kind, const std::string& owner,
             std::optional<std::string> expression = {}) {
        const auto name = fortran_ && die.name() == "MAIN__" ? "main" : die.name();
        const bool made = name.empty() || name.starts_with("__") || name.starts_with("_GLOBAL_") ||
                          (name.find_first_of(".@") != std::string_view::npos &&
                           kind != SymbolKind::Module) || // PARENT.SUBMODULE
                          (fortran_ && name.starts_with('_')) ||
                          die.flag(DW_AT_artificial);
        // gfortran wraps the program in a main() of its own.
        const bool wrapper =
            fortran_ && kind == SymbolKind::Function && die.name() == "main" && die.has(DW_AT_type);
        if (made || wrapper || die.line() <= 0 || pathOf(die).empty()) {
            return false;
        }
        take_({std::string(name), kind, owner.empty() ? std::nullopt : std::optional(owner), pathOf(die),
               die.line(), std::move(expression)});
        return true;
    }

    void function(const Die& die, const std::string& owner, int depth) {
        if (die.own(DW_AT_declaration)) {
            declaredIn_[die.key()] = owner;
            return;
        }
        // An instance of an inlined function says nothing new.
        if (die.own(DW_AT_abstract_origin) || !add(die, SymbolKind::Function, ownerOf(die, owner))) {
            return;
        }
        if (fortran_ || withLocals_) {
            body(die, std::string(die.name()), depth + 1);
        }
    }

    void body(const Die& scope, const std::string& function, int depth) {
        for (const Die& die : depth < deepest ? scope.children() : std::vector<Die>()) {
            const int tag = die.tag();
            if (tag == DW_TAG_subprogram && fortran_) {
                this->function(die, function, depth);
            } else if (tag == DW_TAG_common_block && depth <= outermost_) {
                commonBlock(die, function);
            } else if (withLocals_ && tag == DW_TAG_lexical_block) {
                body(die, function, depth + 1);
            } else if (withLocals_ && (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)) {
                add(die, SymbolKind::Local, function);
            }
        }
    }

    // Each procedure may name the block's parts in its own way, so they are read through a procedure.
    void commonBlock(const Die& block, const std::string& procedure) {
        const auto owner = block.name() == "__BLNK__" ? "//" : '/' + std::string(block.name()) + '/';
        for (const Die& die : symbols::isCommonOfMpi(block) ? std::vector<Die>() : block.children()) {
            auto location = die.attribute(DW_AT_location);
            Dwarf_Block address{};
            if (location && dwarf_formblock(&*location, &address) == 0 &&
                known_.emplace(die.name(), std::vector(address.data, address.data + address.length)).second) {
                add(die, SymbolKind::Variable, owner, procedure + "::" + std::string(die.name()));
            }
        }
    }

    void datum(const Die& die, const std::string& around, int parentTag) {
        const int tag = die.tag();
        if (die.own(DW_AT_declaration)) {
            declaredIn_[die.key()] = around;
        } else if (tag == DW_TAG_common_block && parentTag == DW_TAG_module) {
            walk(die, around, 0);
        } else if (tag == DW_TAG_member) {
            add(die, SymbolKind::Member, around);
        } else if (tag == DW_TAG_enumerator || tag == DW_TAG_constant ||
                   (tag == DW_TAG_variable && !die.own(DW_AT_location))) {
            add(die, SymbolKind::Constant, around);
        } else if (tag == DW_TAG_variable && (!fortran_ || !around.empty())) {
            const auto owner = ownerOf(die, around);
            const auto name = (owner.empty() ? "" : owner + "::") + std::string(die.name());
            const bool ofFile = owner.empty() && !die.flag(DW_AT_external);
            const auto file = ofFile ? '\'' + std::string(baseName(die.unit().name())) + '\'' : "";
            add(die, SymbolKind::Variable, owner, fortran_ ? name : file + "::" + name);
        }
    }

    bool fortran_;
    bool withLocals_;
    int outermost_ = 0; // the depth of a procedure that is not an internal one, and so is named in any frame
    CommonMembers& known_;
    const std::function<void(SourceSymbol)>& take_;
    std::map<std::pair<const void*, std::int64_t>, std::string> paths_; // by unit and number
    std::unordered_map<const void*, std::string> declaredIn_;
};

} // namespace

void readSymbols(const Die& unit, bool withLocals, CommonMembers& known,
                 const std::function<void(SourceSymbol)>& take) {
    UnitReader(unit, withLocals, known, take).walk(unit, {}, 0);
}

std::vector<std::string> filesOf(const Die& unit) {
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    std::vector<std::string> paths = {ownPath(unit.wholePath(unit.name()))};
    for (std::size_t i = 0; (i > 0 || dwarf_getsrcfiles(unit.raw(), &files, &count) == 0) && i < count; ++i) {
        const char* name = dwarf_filesrc(files, i, nullptr, nullptr);
        if (name != nullptr && std::string_view(name) != "???") { // libdw's name for the unused entry 0
            paths.push_back(ownPath(unit.wholePath(name)));
        }
    }
    std::erase(paths, "");
    return paths;
}

} // namespace rankdbg::index
