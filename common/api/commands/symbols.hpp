// The commands that look at types, memory and machine code.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

// `whatis`, or with `whole` `ptype`. The expression may be a type's name.
struct DescribeType {
    static constexpr std::string_view name = "type";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Values;
    std::string expression;
    bool whole = false;
};
BOOST_DESCRIBE_STRUCT(DescribeType, (), (expression, whole))

// `x`. Without an expression each rank goes on after the memory that it showed last.
struct Examine {
    static constexpr std::string_view name = "examine";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Values;
    std::optional<std::string> expression;
    std::optional<std::string> format; // GDB's count, letter and unit, such as "4xw"
};
BOOST_DESCRIBE_STRUCT(Examine, (), (expression, format))

// With no expressions the selected frame's function, with one the function there, with two that range.
struct Disassemble {
    static constexpr std::string_view name = "disassemble";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Values;
    std::vector<std::string> expressions; // the second may be "+LENGTH"
    std::optional<std::string> modifiers; // GDB's letters, such as "s"
};
BOOST_DESCRIBE_STRUCT(Disassemble, (), (expressions, modifiers))

BOOST_DEFINE_ENUM_CLASS(Subject, Line, Symbol, Registers, Frame)

struct Info {
    static constexpr std::string_view name = "info";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Values;
    Subject subject = Subject::Frame;
    std::optional<std::string> argument; // a location, an expression or the names of registers
};
BOOST_DESCRIBE_STRUCT(Info, (), (subject, argument))

// Fortran's modules, or with `variables` their variables. Both filters are regular expressions.
struct ListModules {
    static constexpr std::string_view name = "modules";
    static constexpr Traits traits = {};
    using Reply = reply::Listing;
    bool variables = false;
    std::optional<std::string> module;  // filters the modules whose variables are listed
    std::optional<std::string> pattern; // filters what is listed: modules, or variables
};
BOOST_DESCRIBE_STRUCT(ListModules, (), (variables, module, pattern))

struct RawGdb {
    static constexpr std::string_view name = "gdb";
    static constexpr Traits traits = {.looks = true, .changesProgram = true};
    using Reply = reply::Values;
    std::string text;
};
BOOST_DESCRIBE_STRUCT(RawGdb, (), (text))

} // namespace rankdbg::command
