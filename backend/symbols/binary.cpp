#include "symbols/binary.hpp"

#include <algorithm>
#include <cstring>
#include <elfutils/libdwelf.h>
#include <fmt/core.h>
#include <map>
#include <sys/stat.h>

namespace rankdbg::symbols {

Result<Binary*> Binary::open(const std::string& path) {
    static std::map<std::tuple<dev_t, ino_t, time_t, long>, std::unique_ptr<Binary>> opened;
    struct stat facts {};
    if (::stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return fail(fmt::format("Cannot read {}: it is not a file.", path));
    }
    auto& binary = opened[{facts.st_dev, facts.st_ino, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec}];
    if (!binary) {
        auto elf = ElfFile::open(path);
        if (!elf) {
            return fail(elf.error());
        }
        binary = std::make_unique<Binary>(path, std::move(*elf));
    }
    return binary.get();
}

Binary::Binary(std::string path, std::unique_ptr<ElfFile> elf)
    : path_(std::move(path)), elf_(std::move(elf)) {
    std::error_code ignored;
    builtAt_ = std::filesystem::last_write_time(path_, ignored);
}

ElfFile& Binary::symbolFile() {
    return dwarf() != nullptr && separate_ ? *separate_ : *elf_;
}

// Where GDB looks too. Neither reads the system's own debug files, which would slow every attach.
void Binary::findSeparateFile() {
    GElf_Word checksum = 0;
    const char* name = dwelf_elf_gnu_debuglink(elf_->raw(), &checksum);
    if (name == nullptr) {
        return;
    }
    const auto folder = std::filesystem::path(path_).parent_path();
    for (const auto& candidate : {folder / name, folder / ".debug" / name}) {
        if (auto file = ElfFile::open(candidate, elf_->access());
            file && (*file)->buildId() == elf_->buildId()) {
            separate_ = std::move(*file);
            dwarf_.reset(dwarf_begin_elf(separate_->raw(), DWARF_C_READ, nullptr));
            return;
        }
    }
}

Dwarf* Binary::dwarf() {
    if (!std::exchange(dwarfSought_, true)) {
        dwarf_.reset(dwarf_begin_elf(elf_->raw(), DWARF_C_READ, nullptr));
        if (!dwarf_) {
            findSeparateFile();
        }
    }
    return dwarf_.get();
}

std::array<Dwarf_CFI*, 2> Binary::frameRules() {
    if (!exceptionRules_) {
        exceptionRules_.reset(dwarf_getcfi_elf(elf_->raw()));
    }
    return {exceptionRules_.get(), dwarf_getcfi(dwarf())};
}

const std::vector<Die>& Binary::units() {
    if (units_) {
        return *units_;
    }
    auto& all = units_.emplace();
    Dwarf_CU* unit = nullptr;
    std::uint8_t type = 0;
    Dwarf_Die top;
    Dwarf_Die split;
    while (dwarf() != nullptr && dwarf_get_units(dwarf(), unit, &unit, nullptr, &type, &top, &split) == 0) {
        all.emplace_back(type == DW_UT_skeleton && split.addr != nullptr ? split : top);
        // Not .debug_aranges, which clang and flang leave out.
        for (const auto& [from, to] : Die(top).ranges()) {
            unitRanges_.push_back({from, to, all.back()});
        }
    }
    std::ranges::sort(unitRanges_, {}, &Range::from);
    return all;
}

Die Binary::holder(const std::vector<Range>& ranges, Address pc) {
    const auto after = std::ranges::upper_bound(ranges, pc, {}, &Range::from);
    return after != ranges.begin() && pc < std::prev(after)->to ? std::prev(after)->die : Die();
}

Die Binary::unitAt(Address pc) {
    units();
    return holder(unitRanges_, pc);
}

void Binary::grow(Tree& tree, const Die& parent, int depth) {
    constexpr int deepest = 200; // a damaged file must not exhaust the stack
    for (const Die& child : depth < deepest ? parent.children() : std::vector<Die>()) {
        const int tag = child.tag();
        const bool scope = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_module ||
                           tag == DW_TAG_inlined_subroutine || tag == DW_TAG_namespace ||
                           tag == DW_TAG_common_block;
        const bool record = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (scope || record || tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ||
            tag == DW_TAG_constant) {
            tree.parents.emplace(child.key(), parent);
        }
        if (tag == DW_TAG_subprogram) {
            for (const auto& [from, to] : child.ranges()) {
                tree.procedures.push_back({from, to, child});
            }
        }
        // The code of a lambda is described inside its class.
        if (scope || record) {
            grow(tree, child, depth + 1);
        }
    }
}

const Binary::Tree& Binary::treeOf(const Die& unit) {
    const auto [entry, fresh] = trees_.try_emplace(unit.key());
    if (fresh) {
        grow(entry->second, unit, 0);
        std::ranges::sort(entry->second.procedures, {}, &Range::from);
    }
    return entry->second;
}

Die Binary::procedureAt(Address pc) {
    return holder(treeOf(unitAt(pc)).procedures, pc);
}

Die Binary::parentOf(const Die& die) {
    const auto& parents = treeOf(die.unit()).parents;
    const auto found = parents.find(die.key());
    return found == parents.end() ? Die() : found->second;
}

} // namespace rankdbg::symbols
