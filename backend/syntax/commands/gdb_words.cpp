#include "syntax/commands/gdb_words.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace rankdbg {
namespace {

struct Words {
    std::string_view lead;
    std::string_view names;
    std::string_view instead; // for those that `gdb TEXT` refuses, or whose effect it undoes
};

constexpr std::array gdbWords = {
    Words{"", "run start starti", "The job is already started: use `continue`, or `restart`."},
    Words{"", "disconnect", "Use `quit` or `detach`."},
    Words{"", "attach core-file target file exec-file symbol-file",
          "Start anew with `rankdbg PROGRAM`, `rankdbg attach` or `rankdbg cores`."},
    Words{"", "inferior add-inferior clone-inferior remove-inferiors",
          "Use `focus` or `on` to choose ranks."},
    Words{"", "clear", "Use `delete NUMBER`; `info breakpoints` has the numbers."},
    Words{"", "hbreak thbreak tcatch", "Use `break`, `tbreak` or `catch`."},
    Words{"", "dprintf", "Use `trace LOCATION EXPR`."},
    Words{"", "define document edit explore layout tui winheight refresh checkpoint compile",
          "It does not work on a job."},
    Words{"",
          "jump return signal queue-signal output inspect find search forward-search reverse-search rev fo "
          "show "
          "python guile shell pipe make cd pwd path alias apropos append restore gcore generate-core-file "
          "record "
          "reverse-continue reverse-finish reverse-next reverse-nexti reverse-step reverse-stepi rc rn rs "
          "rni rsi "
          "macro maintenance mt mem monitor demangle eval with taas tfaas faas task select-frame up-silently "
          "down-silently sharedlibrary nosharedlibrary add-symbol-file remove-symbol-file "
          "add-auto-load-safe-path "
          "compare-sections complete init-if-undefined print-object bookmark goto-bookmark load overlay tty "
          "tstart tstop tstatus tfind tdump tsave tvariable ftrace strace actions collect passcount",
          ""},
    Words{"info ",
          "address all-registers auto-load auxv classes common connections copying display files float "
          "functions "
          "inferiors macro macros main mem os pretty-printer proc program record scope set sharedlibrary "
          "signals "
          "handle stack target tasks terminal tracepoints types variables vector vtbl warranty watchpoints",
          ""},
    Words{"set ",
          "args print listsize max-value-size logging environment pagination confirm height width language "
          "radix "
          "input-radix output-radix disassembly-flavor disassemble-next-line scheduler-locking "
          "follow-fork-mode "
          "detach-on-fork breakpoint backtrace step-mode charset directories history style debug sysroot "
          "solib-search-path auto-load can-use-hw-watchpoints unwindonsignal overload-resolution fortran "
          "verbose",
          ""},
    Words{"unset ", "environment exec-wrapper", ""},
    Words{"save ", "gdb-index tracepoints", ""},
    Words{"catch ", "catch rethrow signal fork vfork exec load unload assert exception handlers",
          "rankdbg has `catch throw`, `catch syscall` and `handle`."},
};

} // namespace

std::optional<std::string> adviceOnGdbCommand(std::string_view lead, std::string_view word) {
    constexpr std::size_t shortest = 3; // fewer letters begin too many names to mean one
    for (const bool exactly : {true, false}) {
        for (const auto& words : gdbWords) {
            const auto fits = [&](std::string_view name) {
                return exactly ? name == word : word.size() >= shortest && name.starts_with(word);
            };
            if (words.lead != lead || std::ranges::none_of(split(words.names, ' '), fits)) {
                continue;
            }
            return words.instead.empty()
                       ? fmt::format(
                             "GDB has it: `gdb TEXT` gives a command to GDB itself, as in `gdb {}{} ...`.",
                             lead, word)
                       : fmt::format("It is one of GDB's that `gdb TEXT` cannot carry out. {}",
                                     words.instead);
        }
    }
    return std::nullopt;
}

} // namespace rankdbg
