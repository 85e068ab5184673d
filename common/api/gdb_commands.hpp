// The typed commands that carry the names and the meaning of GDB's everyday ones.
#pragma once

#include "api/answer.hpp"

namespace rankdbg::command {

// `whatis`, or with `whole` `ptype`. The expression may be a type's name.
struct DescribeType {
    static constexpr std::string_view name = "type";
    std::string expression;
    bool whole = false;
};
BOOST_DESCRIBE_STRUCT(DescribeType, (), (expression, whole))

// `x`. Without an expression each rank goes on after the memory that it showed last.
struct Examine {
    static constexpr std::string_view name = "examine";
    std::optional<std::string> expression;
    std::optional<std::string> format; // GDB's count, letter and unit, such as "4xw"
};
BOOST_DESCRIBE_STRUCT(Examine, (), (expression, format))

struct CallFunction {
    static constexpr std::string_view name = "call";
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(CallFunction, (), (expression))

struct Printf {
    static constexpr std::string_view name = "printf";
    std::string format; // its backslash escapes are already resolved
    std::vector<std::string> expressions;
};
BOOST_DESCRIBE_STRUCT(Printf, (), (format, expressions))

// With no expressions the selected frame's function, with one the function there, with two that range.
struct Disassemble {
    static constexpr std::string_view name = "disassemble";
    std::vector<std::string> expressions; // the second may be "+LENGTH"
    std::optional<std::string> modifiers; // GDB's letters, such as "s"
};
BOOST_DESCRIBE_STRUCT(Disassemble, (), (expressions, modifiers))

BOOST_DEFINE_ENUM_CLASS(Subject, Line, Symbol, Registers, Frame)

struct Info {
    static constexpr std::string_view name = "info";
    Subject subject = Subject::Frame;
    std::optional<std::string> argument; // a location, an expression or the names of registers
};
BOOST_DESCRIBE_STRUCT(Info, (), (subject, argument))

// Fortran's modules, or with `variables` their variables. Both filters are regular expressions.
struct ListModules {
    static constexpr std::string_view name = "modules";
    bool variables = false;
    std::optional<std::string> module;  // filters the modules whose variables are listed
    std::optional<std::string> pattern; // filters what is listed: modules, or variables
};
BOOST_DESCRIBE_STRUCT(ListModules, (), (variables, module, pattern))

// Without a condition the breakpoint becomes unconditional.
struct SetCondition {
    static constexpr std::string_view name = "condition";
    BreakpointId breakpoint;
    std::optional<std::string> condition;
};
BOOST_DESCRIBE_STRUCT(SetCondition, (), (breakpoint, condition))

// A breakpoint on each function whose name matches the regular expression.
struct BreakMatching {
    static constexpr std::string_view name = "rbreak";
    std::string pattern;
    std::optional<std::string> file;
};
BOOST_DESCRIBE_STRUCT(BreakMatching, (), (pattern, file))

struct SaveBreakpoints {
    static constexpr std::string_view name = "save-breakpoints";
    std::string file;
};
BOOST_DESCRIBE_STRUCT(SaveBreakpoints, (), (file))

BOOST_DEFINE_ENUM_CLASS(SkipAction, Add, Delete, Enable, Disable, List)

// What `step` passes over. An empty function or file is the selected frame's; no numbers means all entries.
struct Skip {
    static constexpr std::string_view name = "skip";
    SkipAction action = SkipAction::Add;
    std::optional<std::string> function;
    std::optional<std::string> functionPattern; // a regular expression
    std::optional<std::string> file;
    std::optional<std::string> filePattern; // a glob
    std::vector<int> numbers;
};
BOOST_DESCRIBE_STRUCT(Skip, (), (action, function, functionPattern, file, filePattern, numbers))

// Without actions it shows what happens at these signals.
struct Handle {
    static constexpr std::string_view name = "handle";
    std::vector<std::string> names; // Qt makes the word `signals` a macro
    std::vector<std::string> actions;
};
BOOST_DESCRIBE_STRUCT(Handle, (), (names, actions))

// Puts the folders first among those that are searched for sources. With none it empties the list.
struct Directory {
    static constexpr std::string_view name = "directory";
    std::vector<std::string> folders;
};
BOOST_DESCRIBE_STRUCT(Directory, (), (folders))

// Without `to` it removes the rule for `from`, and without either every rule.
struct SubstitutePath {
    static constexpr std::string_view name = "substitute-path";
    std::optional<std::string> from;
    std::optional<std::string> to;
};
BOOST_DESCRIBE_STRUCT(SubstitutePath, (), (from, to))

} // namespace rankdbg::command
