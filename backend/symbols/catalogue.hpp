// The names that a Binary has outside its procedures. Each index is made when it is first needed, once a
// node.
#pragma once

#include "symbols/program.hpp"
#include "syntax/outline.hpp"

#include <set>

namespace rankdbg::symbols {

std::vector<std::filesystem::path> fortranFilesIn(const std::set<std::filesystem::path>& folders);

class Catalogue {
public:
    using Names = std::unordered_multimap<std::string, Die>; // in lower case

    static Catalogue& of(Binary& binary);
    explicit Catalogue(Binary& binary) : binary_(binary) {}

    // Those that it defines.
    const Names& modules();
    // Whether a Fortran procedure of that name, in lower case, declares a COMMON block.
    bool hasCommonIn(const std::string& procedure);
    // A module's variables, parameters, types and procedures.
    const Names& membersOf(const Die& module);
    // External procedures, derived types outside modules, and the variables of C and C++ files.
    const Names& globals();
    // The structures, typedefs and enumerators of C and C++ files, each meaning once.
    const Names& declarationsOfC();
    // What the source says, in the order of the file. Empty if it is missing, or newer than the binary.
    const std::vector<syntax::ScopingUnit>& outlineAround(const Die& scope);
    // Null if the outline lacks that procedure or module.
    const syntax::ScopingUnit* unitOf(const Die& scope);
    // The outline of the procedure or module that holds a variable, and its declaration there. Either may be
    // null.
    const syntax::ScopingUnit* unitAround(const Die& variable) {
        return unitOf(binary_.parentOf(variable.origin()));
    }
    const syntax::Declaration* declarationOf(const Die& variable);
    // The source of a module that the binary lacks: the linker leaves out an object that has only parameters.
    // It is looked for in the folders of the Fortran files that are there. Null unless just one file has it.
    const syntax::ScopingUnit* unlinkedModule(const std::string& name);

private:
    const std::vector<syntax::ScopingUnit>& outlineOf(const std::filesystem::path& file, const Die& unit);

    Binary& binary_;
    std::optional<Names> modules_;
    std::optional<std::set<std::string>> withCommon_;
    std::optional<Names> globals_;
    std::optional<Names> declarationsOfC_;
    std::unordered_map<const void*, Names> members_;
    std::unordered_map<std::string, std::vector<syntax::ScopingUnit>> outlines_;
    std::optional<std::multimap<std::string, const syntax::ScopingUnit*>> unlinked_;
};

// Whether the entry is something that an expression can name: a variable, a constant, a procedure or a type.
bool isEntity(const Die& die);
// Whether it is one of the COMMON blocks that mpif.h declares.
bool isCommonOfMpi(const Die& block);

} // namespace rankdbg::symbols
