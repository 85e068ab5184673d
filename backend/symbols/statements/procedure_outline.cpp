#include "symbols/statements/procedure_outline.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::symbols {

bool endsProcedure(const SourceStatement& statement) {
    return std::ranges::any_of(std::array{"subroutine", "function", "program", "procedure", "module"},
                               [&](const char* what) {
                                   return statement.startsWith({"end", what}) ||
                                          statement.startsWith({std::string("end") + what});
                               }) ||
           statement.words == std::vector<std::string>{"end"};
}

ProcedureOutline::ProcedureOutline(const Binary& binary, const Die& procedure,
                                   const std::vector<LineRow>& rows, const Declarations& declarations)
    : rows_(rows), header_(rows.front()), declarations_(declarations),
      source_(readStatements(binary, procedure.unit(), header_.path)) {
    const bool outlined = procedure.flag(DW_AT_artificial); // an OpenMP region has no header and no END
    // A source that no longer has the procedure at that line has changed since the build.
    const auto* header = statementAt(header_.line);
    if (!outlined && (header == nullptr ||
                      std::ranges::find(header->words, toLower(procedure.name())) == header->words.end())) {
        source_.clear();
    }
    // The last row is a statement's if there is a CONTAINS, and may be the header's in a function.
    const auto* last = statementAt(rows.back().line);
    if (!outlined && rows.back().line > header_.line &&
        (last != nullptr ? endsProcedure(*last) : !procedure.flag(DW_AT_main_subprogram))) {
        endLine_ = rows.back().line;
    }
}

const SourceStatement* ProcedureOutline::statementAt(int line) const {
    const auto found = std::ranges::lower_bound(source_, line, {}, &SourceStatement::lastLine);
    return found != source_.end() && found->firstLine <= line ? &*found : nullptr;
}

bool ProcedureOutline::isUnderEnd(const LineRow& row) const {
    const auto* statement = statementAt(row.line);
    return row.path == header_.path &&
           ((endLine_ && row.line >= *endLine_) || (statement != nullptr && endsProcedure(*statement)));
}

// Whether a variable's first row follows. Its clean-up, after the statements, has the same place.
bool ProcedureOutline::setsUpAnother(std::size_t index) const {
    const auto samePlace = [](const LineRow& one, const LineRow& other) {
        return one.line == other.line && one.column == other.column;
    };
    while (index + 1 < rows_.size() &&
           (samePlace(rows_[index], header_) || samePlace(rows_[index], rows_[index - 1]))) {
        ++index;
    }
    const LineRow& row = rows_[index];
    const auto* header = statementAt(header_.line);
    return (declarations_.lines.contains({row.path, row.line}) ||
            (header != nullptr && row.line <= header->lastLine)) &&
           &*std::ranges::find_if(rows_, [&](const LineRow& other) { return samePlace(row, other); }) == &row;
}

std::size_t ProcedureOutline::setUpLength() const {
    const auto* header = statementAt(header_.line);
    std::size_t length = 1;
    std::set<std::pair<int, int>> dummies; // each has its row at the place of its name in the header
    for (std::size_t index = 1; index + 1 < rows_.size(); ++index) {
        const LineRow& row = rows_[index];
        const bool ownFile = row.path == header_.path;
        if (isUnderEnd(row) || (ownFile && row.line == header_.line && row.column == header_.column)) {
            continue;
        }
        // Before a CONTAINS, the last statement takes END's part.
        if (ownFile && row.line >= rows_.back().line && setsUpAnother(index + 1)) {
            continue;
        }
        if (row.line == header_.line || !declarations_.lines.contains({row.path, row.line})) {
            // Without the source, the header lasts until every dummy with a computed shape has had its
            // row.
            const bool inHeader = header != nullptr ? row.line <= header->lastLine
                                                    : row.line == header_.line ||
                                                          dummies.contains({row.line, row.column}) ||
                                                          std::ssize(dummies) < declarations_.computedShapes;
            if (!ownFile || !inHeader) {
                break;
            }
            dummies.emplace(row.line, row.column);
        }
        length = index + 1;
    }
    return std::min(length, rows_.size() - 1);
}

} // namespace rankdbg::symbols
