// Fortran's modules across all the files of a process, and what a USE of one makes visible.
#pragma once

#include "symbols/catalogue.hpp"

#include <map>
#include <set>

namespace rankdbg::symbols {

// What a name stands for.
struct Symbol {
    Die die;
    Image image;
    std::string module; // if it is one's
    // False if it may be private to its module: the debug information does not say, and the source is
    // missing.
    bool certain = true;
    // In place of the die, for a module that is not in the program, and for a parameter of one.
    const syntax::ScopingUnit* source = nullptr;
    std::string parameter;

    [[nodiscard]] bool isProcedure() const { return die.tag() == DW_TAG_subprogram; }
    [[nodiscard]] bool isType() const {
        return die.tag() == DW_TAG_structure_type || die.tag() == DW_TAG_typedef;
    }
    [[nodiscard]] bool isData() const { return !isProcedure() && !isType(); }
    [[nodiscard]] std::string fullName() const;
    // The source of a module or procedure, or null.
    [[nodiscard]] const syntax::ScopingUnit* unit() const;
};

// Leaves out what is there already, such as one common block seen through two modules.
void addSymbol(std::vector<Symbol>& symbols, const Symbol& symbol);

class Modules {
public:
    explicit Modules(Program& program) : program_(program) {}

    // Whether to look for the sources of modules that are not in the program, which may read many files.
    void searchSources(bool search);

    // Each Symbol's die is the module itself.
    std::vector<Symbol> all();
    std::optional<Symbol> named(const std::string& name);
    // Whether it is a module, or a procedure with a COMMON block.
    bool ownsGlobals(const std::string& name);
    // What a module itself declares by that name, public or not.
    static std::vector<Symbol> declaredIn(const Symbol& module, const std::string& name);
    // What the USE statements of a procedure or module make of a name. `unit` is its source, or null.
    std::vector<Symbol> used(const Symbol& scope, const syntax::ScopingUnit* unit, const std::string& name);

private:
    std::vector<Symbol> exported(const std::string& module, const std::string& name, bool listed);
    const std::vector<Image>& images();

    Program& program_;
    std::optional<std::vector<Image>> images_;
    // Codes reach one module by thousands of ways, so each is searched once.
    std::map<std::pair<std::string, std::string>, std::vector<Symbol>> exported_;
    int depth_ = 0;
    bool searchesSources_ = false;
};

} // namespace rankdbg::symbols
