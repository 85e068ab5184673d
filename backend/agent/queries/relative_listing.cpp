#include "agent/queries/relative_listing.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstdint>
#include <fmt/core.h>

namespace rankdbg::agent {

std::string withoutAddresses(std::string_view listing, bool rowsOnly) {
    constexpr auto npos = std::string_view::npos;
    std::optional<std::uint64_t> origin;
    std::vector<std::string> rows;
    for (auto rest : split(listing, '\n')) {
        auto& row = rows.emplace_back();
        const auto lead = rest.substr(0, rest.find("0x"));
        bool opensRow = lead.find_first_not_of(" =>") == npos;
        for (auto at = rest.find("0x"); at != npos && (opensRow || !rowsOnly); at = rest.find("0x")) {
            row += rest.substr(0, at);
            rest.remove_prefix(at);
            const std::string number(rest.substr(0, rest.find_first_not_of("0123456789abcdef", 2)));
            rest.remove_prefix(number.size());
            if (rest.starts_with(" <")) {
                rest.remove_prefix(1);
            } else if (opensRow && rest.starts_with(':')) {
                const auto address = std::strtoull(number.c_str(), nullptr, 16);
                origin = origin.value_or(address);
                row += fmt::format("+{}", address - *origin);
            } else if (rest.empty() && row.ends_with("# ")) { // GDB's remark on a constant without a name
                row.erase(row.find_last_not_of("# ") + 1);
            } else {
                row += number;
            }
            opensRow = false;
        }
        row += rest;
        // Its two addresses have no symbols, and the rows say the same.
        if (row.starts_with("Dump of assembler code from ")) {
            row = "Dump of assembler code:";
        }
    }
    return join(rows, "\n");
}

} // namespace rankdbg::agent
