#include "symbols/statements/line_table.hpp"

#include <algorithm>

namespace rankdbg::symbols {

std::string tidyPath(const std::string& path) {
    return std::filesystem::path(path).lexically_normal();
}

std::vector<LineRow> lineRowsOf(const Die& procedure) {
    const Die unit = procedure.unit();
    Dwarf_Lines* table = nullptr;
    std::size_t count = 0;
    if (!unit || dwarf_getsrclines(unit.raw(), &table, &count) != 0) {
        return {};
    }
    const auto addressOf = [&](std::size_t index) {
        Dwarf_Addr address = 0;
        dwarf_lineaddr(dwarf_onesrcline(table, index), &address);
        return address;
    };
    std::vector<LineRow> rows;
    for (const auto& [from, to] : procedure.ranges()) {
        std::size_t index = 0; // libdw sorts the table by address
        for (std::size_t beyond = count; index < beyond;) {
            const auto middle = index + (beyond - index) / 2;
            if (addressOf(middle) < from) {
                index = middle + 1;
            } else {
                beyond = middle;
            }
        }
        for (; index + 1 < count && addressOf(index) < to; ++index) {
            Dwarf_Line* entry = dwarf_onesrcline(table, index);
            LineRow row{.from = addressOf(index), .to = std::min(addressOf(index + 1), to)};
            dwarf_lineno(entry, &row.line);
            dwarf_linecol(entry, &row.column);
            const char* name = dwarf_linesrc(entry, nullptr, nullptr);
            if (row.from < row.to && row.line > 0 && name != nullptr) {
                row.path = tidyPath(unit.wholePath(name));
                rows.push_back(std::move(row));
            }
        }
    }
    std::ranges::sort(rows, {}, &LineRow::from);
    return rows;
}

} // namespace rankdbg::symbols
