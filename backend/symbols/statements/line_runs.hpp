// Sorts the rows of an unoptimised Fortran procedure into statements. The line table alone misleads, since
// gfortran files
//  - the set-up of dummies and locals under the lines of the header, the declarations and END,
//  - the start of an ASSOCIATE, SELECT, DO CONCURRENT or OpenMP loop under the last line of its body,
//  - all or part of a call with an intent(out) scalar under the header, an END or its block's last line.
// The debug information shows that such a row is out of place. Only the source can tell whose it is.
#pragma once

#include "symbols/statements/declarations.hpp"
#include "symbols/statements/line_table.hpp"

namespace rankdbg::symbols {

// Neighbouring rows of one line.
struct LineRun {
    enum class Kind {
        Statement,
        Detour,   // filed under a statement that is not about to run
        Misfiled, // filed under the header or an END
    };

    std::vector<LineRow> rows;
    int line = 0;
    int lastLine = 0; // past `line` only if that is corrected, to statements that have no rows of their own
    Kind kind = Kind::Statement;
    Address entry = 0;           // where its statement begins
    bool opensConstruct = false; // as the only statement of a body, it cannot be told from the body's start

    [[nodiscard]] const std::string& path() const { return rows.front().path; }
};

// Those from the first statement on. `rows` is not empty.
std::vector<LineRun> lineRunsOf(Binary& binary, const Die& procedure, const std::vector<LineRow>& rows,
                                const Declarations& declarations);

} // namespace rankdbg::symbols
