#include "symbols/call_lines.hpp"

#include "symbols/statements/declarations.hpp"

namespace rankdbg::symbols {
namespace {

// Innermost first.
void addInlinedCalls(const Die& scope, Address pc, std::vector<Die>& calls) {
    for (const auto& child : scope.children()) {
        const bool inlined = child.tag() == DW_TAG_inlined_subroutine;
        if ((inlined || child.tag() == DW_TAG_lexical_block) && child.covers(pc)) {
            addInlinedCalls(child, pc, calls);
            calls.insert(calls.end(), inlined ? 1 : 0, child);
            return;
        }
    }
}

} // namespace

std::vector<CallLine> callLinesAt(Program& program, Address pc) {
    const auto image = program.imageAt(pc);
    const Die unit = image ? image->binary->unitAt(pc - image->bias) : Die();
    Dwarf_Line* row = unit ? dwarf_getsrc_die(unit.raw(), pc - image->bias) : nullptr;
    const char* file = row != nullptr ? dwarf_linesrc(row, nullptr, nullptr) : nullptr;
    Dwarf_Files* files = nullptr;
    if (file == nullptr || dwarf_getsrcfiles(unit.raw(), &files, nullptr) != 0) {
        return {};
    }
    std::vector<CallLine> lines = {{unit.wholePath(file)}};
    dwarf_lineno(row, &lines.back().line);
    std::vector<Die> calls;
    if (const Die procedure = image->binary->procedureAt(pc - image->bias)) {
        addInlinedCalls(procedure, pc - image->bias, calls);
    }
    for (const Die& call : calls) {
        lines.back().inlined = call.name();
        file = dwarf_filesrc(files, static_cast<std::size_t>(call.number(DW_AT_call_file).value_or(0)),
                             nullptr, nullptr);
        lines.push_back({file != nullptr ? unit.wholePath(file) : "",
                         static_cast<int>(call.number(DW_AT_call_line).value_or(0))});
    }
    return lines;
}

bool isUnoptimisedAt(Program& program, Address pc) {
    const auto image = program.imageAt(pc);
    const Die unit = image ? image->binary->unitAt(pc - image->bias) : Die();
    return unit && unit.producer().starts_with("GNU") &&
           !recordsOptimising(unit.producer()); // only GCC lists its options
}

} // namespace rankdbg::symbols
