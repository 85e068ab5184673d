#include "syntax/commands/command_table.hpp"

#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/data_arguments.hpp"

namespace rankdbg {
namespace {

using Text = std::string_view;
using namespace arguments;

constexpr Text ranks = "Choosing ranks";
constexpr Text breaks = "Breakpoints";
constexpr Text running = "Running";
constexpr Text looking = "Looking";
constexpr Text data = "Data";
constexpr Text session = "The session";

constexpr Text stepping =
    "A rank inside MPI first returns to the user's frame. At the prompt it returns after 2 s and names the "
    "ranks that still run; they stop when their step ends. In a batch run it waits until --timeout.";

std::vector<CommandSpec> rankCommands() {
    return {
        {"focus", "", ranks, "[SET]", "Choose the ranks that commands act on",
         "SET is ranks and ranges such as 0-3,7, or `all`, or a group's name. Without SET it shows the "
         "focus.",
         Argument::Ranks, focus},
        {"on", "", ranks, "SET COMMAND", "Run one command on other ranks than the focus",
         "`on 2 break halo` sets a breakpoint for rank 2 only.", Argument::Ranks, nullptr},
        {"group", "", ranks, "[NAME SET | NAME if EXPR]", "Name a rank set",
         "With `if`, the set is the ranks in focus on which EXPR is true now. Without arguments it lists the "
         "groups.",
         Argument::Ranks, group},
        {"status", "", ranks, "", "Show each rank's state and place", "", Argument::Other,
         [](Text text) { return none(text, command::Status{}); }},
    };
}

std::vector<CommandSpec> breakpointCommands() {
    return {
        {"break", "b br", breaks, "[LOCATION] [--stop all|single] [--disabled] [if EXPR]",
         "Set a breakpoint for the ranks in focus",
         "LOCATION is FILE:LINE, a LINE of the current file or a FUNCTION; the default is the current line. "
         "With `--stop all` a hit stops every rank, once the others have had a moment to arrive. With "
         "`--stop "
         "single` only the ranks that hit it stop. EXPR is tested on each rank and may use $rank, $size and "
         "$host. A location in no loaded code stays pending until a library brings it.",
         Argument::Location, [](Text text) { return breakpoint(text, false); }},
        {"tbreak", "tb", breaks, "[LOCATION] [--stop all|single] [if EXPR]",
         "Set a breakpoint that stops each rank once", "", Argument::Location,
         [](Text text) { return breakpoint(text, true); }},
        {"watch", "wa", breaks, "EXPR [--stop all|single] [if EXPR]", "Stop when a variable changes",
         "The processor watches the memory that EXPR names now, so the ranks run at full speed. It can watch "
         "about four numbers on each rank.",
         Argument::Expression, watch},
        {"trace", "", breaks, "LOCATION EXPR[, EXPR...] [if EXPR]", "Log values at a place, and go on",
         "Ranks that log the same on their nth pass share a line.", Argument::Location, trace},
        {"catch throw", "", breaks, "[--stop all|single] [if EXPR]", "Stop where a C++ exception is thrown",
         "", Argument::Other, [](Text text) { return catchpoint(text, BreakpointKind::Throw); }},
        {"catch syscall", "", breaks, "[NAME...] [--stop all|single] [if EXPR]",
         "Stop before these system calls, or any", "", Argument::Other,
         [](Text text) { return catchpoint(text, BreakpointKind::Syscall); }},
        {"catch nan", "", breaks, "[--stop all|single] [if EXPR]",
         "Stop at the operation that makes a NaN, divides by zero or overflows",
         "It costs nothing until it fires. `continue` gives the ordinary result, and `suppress` lets one "
         "line pass.",
         Argument::Other, [](Text text) { return catchpoint(text, BreakpointKind::Nan); }, checksGeneration},
        {"delete", "d", breaks, "[NUMBER...]", "Delete the numbered breakpoints, or all",
         "It deletes them for every rank. `on SET delete` removes them from those ranks only.",
         Argument::Other, remove},
        {"enable", "en", breaks, "[NUMBER...]", "Switch breakpoints on", "", Argument::Other,
         [](Text text) { return enable(text, true); }},
        {"disable", "dis disa", breaks, "[NUMBER...]", "Switch breakpoints off", "", Argument::Other,
         [](Text text) { return enable(text, false); }},
        {"ignore", "", breaks, "NUMBER COUNT", "Let each rank in focus pass a breakpoint COUNT times", "",
         Argument::Other, ignore},
        {"info breakpoints", "", breaks, "", "List the breakpoints, with each rank's hits", "",
         Argument::Other, [](Text text) { return none(text, command::ListBreakpoints{}); }},
        {"set stop", "", breaks, "[all|single]",
         "Choose which ranks a breakpoint stops, unless it has its own --stop",
         "It applies to existing breakpoints too, and to crashes.", Argument::Other, stopMode},
    };
}

std::vector<CommandSpec> runningCommands() {
    return {
        {"continue", "c cont fg", running, "[&]", "Run the ranks in focus",
         "It returns when a breakpoint has stopped ranks, or when none in focus still runs. Ctrl-C "
         "interrupts "
         "them. With `&` it returns at once, as do the other commands here.",
         Argument::Other, [](Text text) { return resume(text, Motion::Continue); }},
        {"next", "n", running, "[COUNT] [&]", "Run to the next line, over calls", stepping, Argument::Other,
         [](Text text) { return resume(text, Motion::Next); }},
        {"step", "s", running, "[COUNT] [&]", "Run to the next line, into calls", stepping, Argument::Other,
         [](Text text) { return resume(text, Motion::Step); }},
        {"finish", "fin", running, "[&]", "Run until the selected frame returns", stepping, Argument::Other,
         [](Text text) { return resume(text, Motion::Finish); }},
        {"until", "u", running, "[LOCATION] [&]", "Run to a later line, or to LOCATION",
         "Like `next`, but it runs a loop to its end. With LOCATION it stops there, or when the frame "
         "returns.",
         Argument::Location, [](Text text) { return resume(text, Motion::Until); }},
        {"interrupt", "", running, "[&]", "Stop the ranks in focus", "", Argument::Other, interrupt},
        {"wait", "", running, "", "Wait until every rank in focus has stopped or exited", "", Argument::Other,
         [](Text text) { return none(text, command::Wait{}); }},
    };
}

std::vector<CommandSpec> lookingCommands() {
    return {
        {"where", "bt backtrace", looking, "[full] [COUNT] [--mpi]", "Show the stacks, merged into one tree",
         "An MPI call is one frame. `--mpi` shows the frames inside it too. COUNT shows only so many inner "
         "frames, or outer ones if it is negative. `full` adds the variables of each frame.",
         Argument::Other, where},
        {"up", "", looking, "[COUNT]", "Select the caller's frame", "", Argument::Other,
         [](Text text) { return moveFrame(text, 1); }},
        {"down", "", looking, "[COUNT]", "Select the frame that this one called", "", Argument::Other,
         [](Text text) { return moveFrame(text, -1); }},
        {"frame", "f", looking, "[LEVEL]", "Show the selected frame, or select one",
         "Level 0 is the innermost frame that `where` shows. Each stop selects the user's innermost frame.",
         Argument::Other, frame},
        {"info threads", "", looking, "[--all]", "List the program's threads",
         "`--all` adds the helper threads of MPI and other libraries.", Argument::Other, threads},
        {"thread", "t", looking, "[NUMBER]", "Show the selected thread, or select one",
         "Each stop selects the thread that caused it.", Argument::Other, thread},
        {"failures", "", looking, "", "List the ranks that have failed, by cause, place and host", "",
         Argument::Other, [](Text text) { return none(text, command::ListFailures{}); }},
        {"list", "l li", looking, "[LOCATION]", "Show the source around each rank's line, or around LOCATION",
         "A second `list` shows the lines that follow.", Argument::Location, list},
        {"print", "p", looking, "[/FORMAT] EXPR", "Show a value on each rank; equal values merge",
         "EXPR is in the language of the selected frame, and may use $rank, $size and $host. FORMAT is one "
         "of "
         "GDB's letters, such as x. A value that is too long ends in `(cut)` and never merges. Every `print` "
         "takes the next number, and each rank keeps its own value as $1, $2 and so on; $ is the last.",
         Argument::Expression, print},
        {"info locals", "", looking, "", "Show the selected frame's local variables", "", Argument::Other,
         [](Text text) { return none(text, command::Locals{}); }},
        {"info args", "", looking, "", "Show the selected frame's arguments", "", Argument::Other,
         [](Text text) { return none(text, command::Locals{command::Scope::Arguments}); }},
        {"info sources", "", looking, "", "List the program's source files", "", Argument::Other,
         [](Text text) { return none(text, command::ListSources{}); }},
        {"display", "disp", looking, "[--calls] [/FORMAT] [EXPR]",
         "Watch a value: show it for each rank at every stop",
         "$rank is always watched. A watch calls functions of the program only with --calls, which is for "
         "accessors that change nothing. Without EXPR it shows every watch now. FORMAT is a letter of "
         "`print`, or a format of `x` as in `display/i $pc`.",
         Argument::Expression, display},
        {"undisplay", "", looking, "[NUMBER...]", "Remove watches, or all of them", "", Argument::Other,
         undisplay},
        {"assert", "", looking, "EXPR", "Fail unless EXPR is true on every rank in focus",
         "A batch run in which one fails exits with status 1.", Argument::Expression, assertion},
        {"why", "", looking, "", "Say what each rank waits for, and whether that is a deadlock",
         "It looks at the whole job, whatever the focus, and leaves it running. `Deadlock` is a proof; in "
         "doubt "
         "it says `Waiting`.",
         Argument::Other, [](Text text) { return none(text, command::Why{}); }},
        {"queues", "", looking, "[--recent]", "List the pending sends, receives and collectives",
         "Peers are world ranks. `--recent` lists each rank's last MPI calls instead. It stops no rank.",
         Argument::Other,
         [](Text text) { return none(text == "--recent" ? "" : text, command::Queues{text == "--recent"}); }},
    };
}

std::vector<CommandSpec> dataCommands() {
    return {
        {"compare", "", data, "EXPR", "Compare a value across ranks, and name the ranks that stand out",
         "It adds the minimum, maximum and mean, and a bar for each rank. An array is compared with that of "
         "the lowest rank in focus: how many elements differ, the first of them, and the largest difference.",
         Argument::Expression, expression<command::Compare>},
        {"stats", "", data, "ARRAY", "Show an array's minimum, maximum and mean, and find NaN and Inf",
         "ARRAY is an array, a Fortran section, a contiguous C++ container or p[0]@COUNT.",
         Argument::Expression, expression<command::Stats>},
        {"dump", "", data, "ARRAY FILE", "Write an array to a .npy or .csv file",
         "With several ranks in focus, u.npy becomes u.0.npy, u.1.npy and so on, unless FILE has $rank in "
         "it.",
         Argument::Expression, dump},
        {"slice", "", data, "ARRAY", "Show an array of one or two dimensions as a table",
         "Rows and columns carry the program's indices. One of more than 4096 elements is thinned evenly.",
         Argument::Expression, expression<command::Slice>},
        {"expand", "", data, "[--from N] EXPR", "Show a value's components or elements, 100 at a time", "",
         Argument::Expression, expand},
        {"set variable", "", data, "NAME = EXPR", "Change a variable on each rank in focus",
         "`set var` is short for it. `set $NAME = EXPR` keeps a value on each rank, outside the program.",
         Argument::Expression, assign},
    };
}

std::vector<CommandSpec> sessionCommands() {
    return {
        {"env", "", session, "[TEXT]", "Show each rank's environment, and how it differs from your shell's",
         "With TEXT it shows only the names that contain TEXT. It is the environment that the rank started "
         "with.",
         Argument::Other, [](Text text) { return surroundings(text, false); }},
        {"limits", "", session, "[TEXT]",
         "Show each rank's resource limits, and how they differ from your shell's", "", Argument::Other,
         [](Text text) { return surroundings(text, true); }},
        {"input", "", session, "TEXT | --end", "Send a line to the program's standard input",
         "The launcher hands it to rank 0. `input --end` closes the input.", Argument::Other, input},
        {"restart", "", session, "", "Run the program again, in the same allocation",
         "Breakpoints, watches, groups and the focus are kept. The program may have been rebuilt meanwhile.",
         Argument::Other, [](Text text) { return none(text, command::Restart{}); }},
        {"kill", "", session, "", "End the program, and keep the allocation",
         "`restart` then runs it again without a wait in the queue. The ranks end by SIGKILL, which does not "
         "count as a failure.",
         Argument::Other, [](Text text) { return none(text, command::Kill{}); }, killGeneration},
        {"detach", "", session, "", "End the session and leave the job running",
         "The job is then yours to end. `rankdbg attach` takes hold of it again.", Argument::Other,
         [](Text text) { return none(text, command::Quit{.detach = true}); }},
        {"set output", "", session, "[SET|none]", "Choose whose output is shown",
         "What the other ranks write meanwhile is not kept.", Argument::Ranks, filterOutput},
        {"gdb", "", session, "TEXT", "Give a command to GDB itself, in each rank's selected frame",
         "Commands for breakpoints, running and frames that rankdbg has too are carried out by rankdbg.",
         Argument::Other, gdb},
        {"help", "h", session, "[COMMAND]", "List the commands, or explain one", "", Argument::CommandName,
         help},
        {"quit", "q exit", session, "", "End the job and the session",
         "A job that was attached to is left running.", Argument::Other,
         [](Text text) { return none(text, command::Quit{}); }},
    };
}

// The front end carries these out, so that they never become requests.
Result<Command> scriptWord(Text /*arguments*/) {
    return fail("This command is for the whole session, and cannot follow `on`. Use `focus` before it.");
}

std::vector<CommandSpec> scriptCommands() {
    constexpr Text scripts = "Scripts and reports";
    constexpr Text conditions =
        "EXPR must be true on every rank in focus that has not exited, or with `--any` on one.";
    return {
        {"snapshot", "", scripts, "[FILE]",
         "Record every rank's stack and variables, and let the ranks go on",
         "FILE gets a whole report: .html, .json or .txt. Without FILE the snapshot goes into the reports of "
         "--report, or else to the screen.",
         Argument::Other, scriptWord},
        {"commands", "", scripts, "[NUMBER...]", "Attach the lines up to `end` to a breakpoint",
         "The default is the last breakpoint that was set. They run at each hit, on the ranks that hit it. A "
         "`continue` among the lines ends the block and resumes the job.",
         Argument::Other, scriptWord},
        {"repeat", "", scripts, "COUNT", "Run the lines up to `end` COUNT times",
         "A loop also ends at a crash, a deadlock, a time-out or Ctrl-C, and when the program ends, unless "
         "the loop has a `restart`.",
         Argument::Other, scriptWord},
        {"while", "", scripts, "[--any] EXPR", "Run the lines up to `end` while EXPR is true", conditions,
         Argument::Expression, scriptWord},
        {"if", "", scripts, "[--any] EXPR", "Run the lines up to `else` or `end` if EXPR is true", conditions,
         Argument::Expression, scriptWord},
        {"else", "", scripts, "", "Begin the lines that an `if` runs otherwise", "", Argument::Other,
         scriptWord},
        {"end", "", scripts, "", "Close a `commands`, `repeat`, `while` or `if`", "", Argument::Other,
         scriptWord},
        {"source", "", scripts, "FILE", "Run the commands in a file",
         "FILE is looked for beside the script that names it, and then in the working folder.",
         Argument::Other, scriptWord},
        {"echo", "", scripts, "[TEXT]", "Show a line of text", "", Argument::Other, scriptWord},
        {"sleep", "", scripts, "SECONDS", "Let time pass, as after `continue &`",
         "It returns sooner if the program crashes or ends.", Argument::Other, scriptWord},
        {"set timeout", "", scripts, "SECONDS|off", "Bound the wait of each command that follows",
         "It replaces --timeout.", Argument::Other, scriptWord},
    };
}

std::vector<CommandSpec> everyCommand() {
    std::vector<CommandSpec> specs;
    for (const auto& section : {rankCommands(), breakpointCommands(), runningCommands(), lookingCommands(),
                                dataCommands(), scriptCommands(), sessionCommands()}) {
        specs.insert(specs.end(), section.begin(), section.end());
    }
    for (auto& spec : specs) {
        spec.generation =
            spec.name == "commands" || spec.name == "repeat" || spec.name == "sleep" ? 1 : spec.generation;
    }
    // Each goes to the end of its section, and a section of its own follows the one on data.
    auto later = gdbCommands();
    std::ranges::copy(checkCommands(), std::back_inserter(later));
    for (const auto& spec : later) {
        auto last = std::ranges::find(specs.rbegin(), specs.rend(), spec.section, &CommandSpec::section);
        last = last != specs.rend()
                   ? last
                   : std::ranges::find(specs.rbegin(), specs.rend(), data, &CommandSpec::section);
        specs.insert(last.base(), spec);
    }
    return specs;
}

} // namespace

std::span<const CommandSpec> commandTable() {
    static const auto table = everyCommand();
    return table;
}

std::string CommandSpec::usage() const {
    return std::string(name) + (arguments.empty() ? "" : " ") + std::string(arguments);
}

} // namespace rankdbg
