// What a Fortran file defines, from its text: the debug information has no line for a component, a type, a
// generic interface or a dummy's declaration.
#pragma once

#include "api/source_index.hpp"
#include "syntax/outline.hpp"

namespace rankdbg::index {

class FortranNames {
public:
    FortranNames(std::string path, std::string_view text);

    // All but the names inside procedures, by line. Empty if the file's units do not nest.
    [[nodiscard]] std::vector<SourceSymbol> outline() const;
    // The declaration in the innermost unit around the line that has one. The name is in lower case.
    [[nodiscard]] std::optional<SourceSymbol> declaredAround(int line, const std::string& name) const;
    // The module, and the name there, that a USE around the line lists this name from.
    [[nodiscard]] std::optional<std::pair<std::string, std::string>>
    listedAround(int line, const std::string& name) const;

private:
    std::string path_;
    std::vector<syntax::ScopingUnit> units_;
};

} // namespace rankdbg::index
