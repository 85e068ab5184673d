// What the program's files say of its source, with or without a process.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <optional>
#include <string>

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(SymbolKind, Function, Module, Type, Member, Variable, Constant, Local)

struct SourceSymbol {
    std::string name;
    SymbolKind kind = SymbolKind::Function;
    std::optional<std::string> owner; // its module, namespace, type or procedure
    std::string path;
    int line = 0;
    std::optional<std::string> expression; // of a global variable: what reads it in any frame
    auto operator<=>(const SourceSymbol&) const = default;
};
BOOST_DESCRIBE_STRUCT(SourceSymbol, (), (name, kind, owner, path, line, expression))

struct SourceMatch {
    std::string path;
    int line = 0;
    std::string text; // of the line, without its indentation
};
BOOST_DESCRIBE_STRUCT(SourceMatch, (), (path, line, text))

} // namespace rankdbg
