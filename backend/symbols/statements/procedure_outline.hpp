// Where a Fortran procedure's set-up ends, and which lines are its END. It uses the source if that is there.
#pragma once

#include "symbols/statements/declarations.hpp"
#include "symbols/statements/fortran_source.hpp"
#include "symbols/statements/line_table.hpp"

namespace rankdbg::symbols {

// Or a module.
bool endsProcedure(const SourceStatement& statement);

class ProcedureOutline {
public:
    // It keeps both references. `rows` is not empty.
    ProcedureOutline(const Binary& binary, const Die& procedure, const std::vector<LineRow>& rows,
                     const Declarations& declarations);

    // The whole file's statements. None if it is gone or has changed.
    [[nodiscard]] const std::vector<SourceStatement>& source() const { return source_; }
    [[nodiscard]] const SourceStatement* statementAt(int line) const;
    [[nodiscard]] bool isUnderEnd(const LineRow& row) const;
    [[nodiscard]] bool isPastEnd(int line) const { return endLine_ && line > *endLine_; }
    // How many rows lie up to the last that sets up a variable.
    [[nodiscard]] std::size_t setUpLength() const;

private:
    [[nodiscard]] bool setsUpAnother(std::size_t index) const;

    const std::vector<LineRow>& rows_;
    const LineRow& header_;
    const Declarations& declarations_;
    std::vector<SourceStatement> source_;
    std::optional<int> endLine_;
};

} // namespace rankdbg::symbols
