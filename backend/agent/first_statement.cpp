#include "agent/first_statement.hpp"

#include "agent/stack.hpp"
#include "io/files.hpp"
#include "model/text.hpp"

#include <array>

namespace rankdbg::agent {
namespace {

// Automatic arrays and initial values give declarations code of their own.
bool isDeclaration(const std::vector<std::string_view>& source, int line) {
    constexpr std::array words = {"integer", "real",      "double", "complex",  "logical",
                                  "type",    "character", "class",  "dimension"};
    auto index = static_cast<std::size_t>(line - 1);
    if (index >= source.size()) {
        return false;
    }
    while (index > 0 && trim(source[index - 1].substr(0, source[index - 1].find('!'))).ends_with('&')) {
        --index;
    }
    const auto text = toLower(trim(source[index]));
    const std::string word(text.begin(), std::ranges::find_if_not(text, isNameChar));
    const bool assignment = text.find('=') != std::string::npos && text.find("::") == std::string::npos;
    return std::ranges::find(words, word) != words.end() && !assignment;
}

} // namespace

Task<std::optional<int>> firstStatementAfter(mi::Gdb& gdb, mi::ThreadId thread, mi::CodePoint point,
                                             bool onlyFromHeading) {
    if (!isFortran(point.place) || !point.place.path) {
        co_return std::nullopt;
    }
    // Optimised code has no prologue to pass, and its lines need not run in their order.
    const auto start = co_await gdb.functionStart(thread, point.address);
    if (!start || *start == point.address) {
        co_return std::nullopt;
    }
    auto table = co_await gdb.lineTable(thread, *point.place.path);
    std::erase_if(table,
                  [&](const mi::LineEntry& entry) { return entry.address < *start || entry.line == 0; });
    if (table.empty() || (onlyFromHeading && table.front().line != point.place.line)) {
        co_return std::nullopt;
    }
    const int heading = table.front().line;
    const auto text = io::readFile(*point.place.path).value_or("");
    const auto source = split(text, '\n');
    for (auto entry = table.begin(); entry != table.end(); ++entry) {
        // gfortran files some of the set-up under the `end` line, and then comes back.
        const bool detour =
            std::any_of(entry + 1, entry + std::min<std::ptrdiff_t>(3, table.end() - entry),
                        [&](const auto& next) { return next.line > heading && next.line < entry->line; });
        const bool atEnd =
            entry->line <= std::ssize(source)
                ? toLower(trim(source[static_cast<std::size_t>(entry->line - 1)])).starts_with("end")
                : true;
        if (entry->line > heading && !(detour && atEnd) && !isDeclaration(source, entry->line)) {
            const auto owner = co_await gdb.functionStart(thread, entry->address);
            co_return owner == start && entry->address > point.address ? std::optional(entry->line)
                                                                       : std::nullopt;
        }
    }
    co_return std::nullopt;
}

} // namespace rankdbg::agent
