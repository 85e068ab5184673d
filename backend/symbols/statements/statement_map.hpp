// Where the statements of one Fortran procedure run, for breakpoints, steps and frames. Optimised code has no
// map: its lines need not run in their order, and its bounds need no set-up.
#pragma once

#include "symbols/statements/line_runs.hpp"

namespace rankdbg::symbols {

class StatementMap {
public:
    // Null unless the address is in unoptimised Fortran. The map lives as long as the binary.
    static const StatementMap* at(Binary& binary, Address pc);
    StatementMap(Binary& binary, LineRow header, std::vector<LineRun> runs)
        : binary_(binary), header_(std::move(header)), runs_(std::move(runs)) {}

    struct Stop {
        Address address = 0;
        std::string path;
        int line = 0;
        bool first = false;     // it is the first statement, and stands for the procedure's start
        bool mayRepeat = false; // and a loop may pass it again
        bool early = false;     // the construct around the statement has yet to run
    };

    // Where to stop instead of at `site`, which GDB chose for the procedure or for a line of the site's file.
    [[nodiscard]] Stop stopFor(Address site, std::optional<int> line) const;
    // The first statement's address, if `pc` lies in the set-up before it.
    [[nodiscard]] std::optional<Address> bodyAfter(Address pc) const;
    // Whether no statement begins in the code around `pc`, whatever the line table says.
    [[nodiscard]] bool inDetour(Address pc) const;
    // The line of the statement at `pc`, if the line table has it wrong.
    [[nodiscard]] std::optional<int> correctedLine(Address pc) const;

private:
    [[nodiscard]] const LineRun* runAt(Address pc) const;

    Binary& binary_;
    LineRow header_;
    std::vector<LineRun> runs_; // never empty
};

} // namespace rankdbg::symbols
