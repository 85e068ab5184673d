// What a Fortran file says of its names. gfortran's debug information leaves out what is private, where a
// BLOCK or ASSOCIATE ends, a rename of a parameter, and any ONLY of a name that came through another module.
#pragma once

#include "syntax/statements.hpp"

#include <map>
#include <string>
#include <vector>

namespace rankdbg::syntax {

struct Use {
    std::string module;
    bool only = false;
    std::multimap<std::string, std::string> names; // the module's name, by the local one
};

struct Declaration {
    std::string type;      // as written, in lower case
    std::string value;     // of a parameter
    std::string shape;     // between the parentheses, without blanks
    bool deferred = false; // allocatable or pointer
    bool intentIn = false;
    bool certain = true; // under no #if
    int line = 0;        // of the statement that gives its type, or else of the first that names it
};

// A derived type, a component or binding of one, or a generic interface.
struct Definition {
    enum class Kind { Type, Component, Interface };
    Kind kind = Kind::Type;
    std::string name;
    std::string type; // that a component belongs to
    int line = 0;
};

// A DO CONCURRENT or FORALL construct. Its indices are its own, though they have the names of other
// variables.
struct IndexedLoop {
    int firstLine = 0;
    int lastLine = 0;
    std::vector<std::string> indices;
};

struct ScopingUnit {
    enum class Kind { Module, Procedure, Construct };
    Kind kind = Kind::Procedure;
    std::string name;
    std::string result; // of a function, if it has a name of its own
    int firstLine = 0;
    int lastLine = 0;
    std::vector<Use> uses;
    std::vector<IndexedLoop> loops; // of a procedure, also those in its constructs
    bool includes = false;          // so that it may have more statements than these
    std::map<std::string, Declaration> declarations;
    std::vector<Definition> definitions;
    bool privateByDefault = false;
    std::map<std::string, bool> isPublic; // of the names that are said to be one or the other

    [[nodiscard]] bool holds(int line) const { return firstLine <= line && line <= lastLine; }
    [[nodiscard]] bool exports(const std::string& local) const;
};

// In the order in which they start, with every name in lower case. Empty if the units do not nest.
std::vector<ScopingUnit> outlineOf(const std::vector<Statement>& statements);

} // namespace rankdbg::syntax
