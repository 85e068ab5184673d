// The statements of a Fortran source file, for the few facts that no compiler puts into the debug
// information: where a header ends, which statements gfortran left without a line, and what a generic name
// stands for.
#pragma once

#include "symbols/binary.hpp"

namespace rankdbg::symbols {

struct SourceStatement {
    int firstLine = 0;
    int lastLine = 0;
    // Its names and numbers in lower case, and each `::`, `=>` and other sign. A string is one quote.
    std::vector<std::string> words;

    [[nodiscard]] bool startsWith(std::initializer_list<std::string_view> lead) const;
};

// See statementsOfFile.
std::vector<SourceStatement> readStatements(const Binary& binary, const Die& unit, const std::string& path);

} // namespace rankdbg::symbols
