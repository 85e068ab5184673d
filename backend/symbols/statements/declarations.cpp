#include "symbols/statements/declarations.hpp"

#include "symbols/statements/line_table.hpp"
#include "symbols/type.hpp"

#include <algorithm>

namespace rankdbg::symbols {
namespace {

bool hasComputedShape(const Die& dummy) {
    const Die type = Type::of(dummy, {}).die();
    return type.tag() == DW_TAG_array_type && !type.has(DW_AT_data_location) &&
           std::ranges::any_of(type.children(), [](const Die& range) {
               return (range.has(DW_AT_lower_bound) && !range.number(DW_AT_lower_bound)) ||
                      (range.has(DW_AT_upper_bound) && !range.number(DW_AT_upper_bound));
           });
}

bool movesAbout(const Die& variable) {
    auto location = variable.attribute(DW_AT_location);
    return location && (dwarf_whatform(&*location) == DW_FORM_sec_offset ||
                        dwarf_whatform(&*location) == DW_FORM_loclistx);
}

// flang records no flags, and writes location lists at every level. Only optimised code drops the frame
// pointer.
bool keepsFramePointer(const Die& procedure) {
    auto base = procedure.attribute(DW_AT_frame_base);
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    return base && dwarf_getlocation(&*base, &operations, &count) == 0 && count == 1 &&
           (operations->atom == DW_OP_reg6 || operations->atom == DW_OP_reg29); // x86-64's and AArch64's
}

} // namespace

bool recordsOptimising(std::string_view producer) {
    const auto flag = producer.rfind(" -O");
    return flag != std::string_view::npos && !producer.substr(flag).starts_with(" -O0");
}

Declarations::Declarations(const Die& procedure, int firstLine)
    : optimised(recordsOptimising(procedure.producer())) {
    for (const Die& child : procedure.children()) {
        const bool dummy = child.tag() == DW_TAG_formal_parameter;
        if (dummy ||
            (child.tag() == DW_TAG_variable && Type::of(child, {}).die().tag() != DW_TAG_base_type)) {
            lines.emplace(tidyPath(child.sourcePath()), child.line());
        }
        computedShapes += dummy && hasComputedShape(child) ? 1 : 0;
        optimised = optimised || movesAbout(child);
    }
    optimised = procedure.byGfortran() ? optimised : !keepsFramePointer(procedure);
    addBlock(procedure, firstLine, 0);
}

void Declarations::addBlock(const Die& block, int directiveLine, int depth) {
    constexpr int deepest = 200; // a damaged file must not exhaust the stack
    for (const Die& child : depth < deepest ? block.children() : std::vector<Die>()) {
        if (child.tag() == DW_TAG_lexical_block) {
            addBlock(child, directiveLine, depth + 1);
        } else if (child.tag() == DW_TAG_variable) {
            linesAtAnyDepth.insert(child.line());
            // The private copy of the loop's index. A BLOCK's own variable would be declared further down.
            if (const auto ranges = block.ranges();
                depth > 0 && child.line() <= directiveLine + 1 && !ranges.empty()) {
                sharedLoops.insert(ranges.front().first);
            }
        }
    }
}

} // namespace rankdbg::symbols
