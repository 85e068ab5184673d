// The rows of the command table that have the names and the meaning of GDB's everyday commands.

#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/command_table.hpp"
#include "syntax/commands/data_arguments.hpp"
#include "syntax/commands/gdb_arguments.hpp"

namespace rankdbg {
namespace {

using Text = std::string_view;
using command::Subject;
using namespace arguments;

std::vector<CommandSpec> gdbBreakpointCommands() {
    constexpr Text breaks = "Breakpoints";
    return {
        {"condition", "", breaks, "NUMBER [EXPR]", "Change a breakpoint's condition, or remove it",
         "The condition holds for all the breakpoint's ranks, and may use $rank.", Argument::Expression,
         condition},
        {"rwatch", "", breaks, "EXPR [--stop all|single] [if EXPR]", "Stop when a variable is read",
         "An x86 processor cannot tell a read from a write that leaves the value as it was.",
         Argument::Expression, [](Text text) { return watchAccess(text, Access::Read); }},
        {"awatch", "", breaks, "EXPR [--stop all|single] [if EXPR]",
         "Stop when a variable is read or written", "", Argument::Expression,
         [](Text text) { return watchAccess(text, Access::Any); }},
        {"rbreak", "", breaks, "[FILE:]REGEXP", "Set a breakpoint on each function whose name matches",
         "It takes the functions that have debug information, outside the system's headers, and at most 200.",
         Argument::Other, breakMatching},
        {"save breakpoints", "", breaks, "FILE", "Write the breakpoints to a script",
         "`source FILE` or `-x FILE` sets them again, with their ranks and conditions.", Argument::Other,
         saveBreakpoints},
        {"handle", "", breaks, "SIGNAL... [ACTION...]", "Choose what a signal does",
         "ACTION is stop, nostop, pass, nopass, print or noprint. A signal is announced only if it stops the "
         "rank. "
         "Ranks share a GDB, so the choice holds for every rank.",
         Argument::Other, handle},
    };
}

std::vector<CommandSpec> gdbRunningCommands() {
    constexpr Text running = "Running";
    return {
        {"advance", "", running, "LOCATION [&]", "Run to LOCATION, or until the selected frame returns", "",
         Argument::Location, [](Text text) { return resume(text, Motion::Advance); }},
        {"stepi", "si", running, "[COUNT] [&]", "Run one machine instruction, into calls",
         "The stop shows the instruction that comes next.", Argument::Other,
         [](Text text) { return resume(text, Motion::Stepi); }},
        {"nexti", "ni", running, "[COUNT] [&]", "Run one machine instruction, over calls", "",
         Argument::Other, [](Text text) { return resume(text, Motion::Nexti); }},
        {"skip", "", running,
         "[function [NAME] | file [NAME] | -rfu REGEXP | -gfi GLOB | delete|enable|disable [NUMBER...]]",
         "Make `step` pass over a function or a file",
         "The default is the selected frame's. Without a NUMBER, delete, enable and disable act on every "
         "entry, "
         "rankdbg's own included. Ranks share a GDB, so the list holds for every rank.",
         Argument::Location, skip},
        {"info skip", "", running, "", "List what `step` passes over", "", Argument::Other,
         [](Text text) { return none(text, command::Skip{command::SkipAction::List}); }},
    };
}

std::vector<CommandSpec> gdbLookingCommands() {
    constexpr Text looking = "Looking";
    return {
        {"whatis", "", looking, "EXPR|TYPE", "Show the name of a value's type", "", Argument::Expression,
         [](Text text) { return type(text, false); }},
        {"ptype", "", looking, "EXPR|TYPE", "Show a type with its components", "", Argument::Expression,
         [](Text text) { return type(text, true); }},
        {"call", "", looking, "EXPR", "Call a function of the program on each rank in focus",
         "Unlike `print`, it shows nothing for a function without a result.", Argument::Expression,
         expression<command::CallFunction>},
        {"printf", "", looking, "\"FORMAT\"[, EXPR...]", "Show values in a format, as C's printf does",
         "Each EXPR is evaluated once on each rank, and equal texts merge.", Argument::Expression,
         printFormatted},
        {"info modules", "", looking, "[REGEXP]", "List the program's Fortran modules", "", Argument::Other,
         modules},
        {"info module", "", looking, "variables [-m MODULE_REGEXP] [REGEXP]",
         "List the variables of Fortran modules, with their types", "", Argument::Other, moduleVariables},
        {"directory", "", looking, "[FOLDER...]", "Search these folders for source files that have moved",
         "Without a FOLDER it empties the list.", Argument::Other, directory},
        {"set substitute-path", "", looking, "FROM TO", "Say that the sources built in FROM are now in TO",
         "", Argument::Other, setSubstitution},
        {"unset substitute-path", "", looking, "[FROM]", "Remove the rule for FROM, or every rule", "",
         Argument::Other, unsetSubstitution},
    };
}

std::vector<CommandSpec> machineCommands() {
    constexpr Text machine = "Memory and machine code";
    return {
        {"x", "", machine, "[/FORMAT] [EXPR]", "Show the memory at a pointer, an address or an array",
         "FORMAT is a count, one of the letters x d u o t a c f s z i, and a unit b, h, w or g, as in /4xw. "
         "Without EXPR it continues after the memory that it showed last. Addresses differ from rank to "
         "rank, so with several ranks in focus it shows offsets instead, and equal contents merge.",
         Argument::Expression, examine},
        {"disassemble", "", machine, "[/s|/m|/r] [EXPR | START,END | START,+LENGTH]",
         "Show a function's machine code",
         "The default is the selected frame's function. /s and /m add the source, and /r the bytes. With "
         "several "
         "ranks in focus the addresses are left out.",
         Argument::Expression, disassemble},
        {"info line", "", machine, "[LOCATION]", "Show where a line's code starts and ends", "",
         Argument::Location, [](Text text) { return info(text, Subject::Line); }},
        {"info symbol", "", machine, "EXPR", "Name the function or static variable at an address", "",
         Argument::Expression, [](Text text) { return info(text, Subject::Symbol); }},
        {"info registers", "", machine, "[NAME...]", "Show the selected frame's registers", "",
         Argument::Other, [](Text text) { return info(text, Subject::Registers); }},
        {"info frame", "", machine, "", "Show the selected frame's addresses and saved registers", "",
         Argument::Other, [](Text text) { return info(text, Subject::Frame); }},
    };
}

} // namespace

std::vector<CommandSpec> gdbCommands() {
    std::vector<CommandSpec> specs;
    for (const auto& section :
         {gdbBreakpointCommands(), gdbRunningCommands(), gdbLookingCommands(), machineCommands()}) {
        specs.insert(specs.end(), section.begin(), section.end());
    }
    for (auto& spec : specs) {
        spec.generation = gdbGeneration;
    }
    return specs;
}

} // namespace rankdbg
