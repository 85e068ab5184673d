#include "symbols/statements/callbacks.hpp"

#include "symbols/statements/line_table.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace rankdbg::symbols {
namespace {

bool isCxx(const Die& unit) {
    const auto language = unit.number(DW_AT_language).value_or(0);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

bool looksLikeCallback(const Die& function) {
    const auto name = function.name();
    const bool predicate =
        function.reference(DW_AT_type).name() == "bool" && !function.has(DW_AT_object_pointer);
    return predicate || name.starts_with("operator()") || name == "operator<" || name == "operator>" ||
           name == "operator==" || name == "operator<=>";
}

void collect(const Die& parent, std::set<SourceLine>& found, int depth) {
    constexpr int deepest = 200; // a damaged file must not exhaust the stack
    for (const Die& child : depth < deepest ? parent.children() : std::vector<Die>()) {
        const int tag = child.tag();
        if (tag == DW_TAG_subprogram && child.own(DW_AT_low_pc) && looksLikeCallback(child)) {
            const auto rows = lineRowsOf(child);
            if (!rows.empty() && rows.front().path.find("/include/c++/") == std::string::npos &&
                !rows.front().path.starts_with("/usr/include/")) {
                found.insert({rows.front().path, rows.front().line});
            }
        }
        // GCC describes a lambda's code inside its class, and that inside the function that holds it.
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_structure_type ||
            tag == DW_TAG_class_type || (tag == DW_TAG_namespace && child.name() != "std")) {
            collect(child, found, depth + 1);
        }
    }
}

} // namespace

std::vector<SourceLine> callbacksAround(Binary& binary, Address pc, const SourceLine& near) {
    static std::map<const void*, std::set<SourceLine>> known;
    const Die unit = binary.unitAt(pc);
    const auto [entry, fresh] = known.try_emplace(unit.key());
    if (fresh && isCxx(unit)) {
        collect(unit, entry->second, 0);
    }
    std::vector<SourceLine> lines(entry->second.begin(), entry->second.end());
    std::ranges::stable_sort(lines, {}, [&](const SourceLine& one) {
        return std::pair(one.path != near.path, std::abs(one.line - near.line));
    });
    return lines;
}

} // namespace rankdbg::symbols
