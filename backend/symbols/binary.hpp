// A program or library with its debug information, which is read as it is needed. Its addresses are the
// file's.
#pragma once

#include "symbols/die.hpp"
#include "symbols/elf_file.hpp"

#include <filesystem>
#include <unordered_map>

namespace rankdbg::symbols {

class Binary {
public:
    // Every rank of a node gets the same object for the same file. It lives as long as the agent.
    static Result<Binary*> open(const std::string& path);
    Binary(std::string path, std::unique_ptr<ElfFile> elf);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::filesystem::file_time_type builtAt() const { return builtAt_; }
    // What is loaded, and what has the full table of symbols. They differ if the debug information is apart.
    ElfFile& elf() { return *elf_; }
    ElfFile& symbolFile();
    // Null without debug information.
    Dwarf* dwarf();
    // The rules that find each frame's base: those for exceptions, then those for debuggers. Either may be
    // null.
    std::array<Dwarf_CFI*, 2> frameRules();

    const std::vector<Die>& units();
    Die unitAt(Address pc);
    // The procedure whose own code holds the address: not its host, nor what was inlined into it.
    Die procedureAt(Address pc);
    // The procedure, block, class or module that holds an entry; at last, its compile unit.
    Die parentOf(const Die& die);

    std::string root; // the folder under which the paths of its sources lie, if it is in a container

private:
    struct Range {
        Address from = 0;
        Address to = 0;
        Die die;
    };
    struct Tree {
        std::vector<Range> procedures; // by address
        std::unordered_map<const void*, Die> parents;
    };

    static Die holder(const std::vector<Range>& ranges, Address pc);
    static void grow(Tree& tree, const Die& parent, int depth);
    const Tree& treeOf(const Die& unit);
    void findSeparateFile();

    std::string path_;
    std::filesystem::file_time_type builtAt_;
    std::unique_ptr<ElfFile> elf_;
    std::unique_ptr<ElfFile> separate_;
    bool dwarfSought_ = false;
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
    std::unique_ptr<Dwarf_CFI, int (*)(Dwarf_CFI*)> exceptionRules_{nullptr, dwarf_cfi_end};
    std::optional<std::vector<Die>> units_;
    std::vector<Range> unitRanges_; // by address
    std::unordered_map<const void*, Tree> trees_;
};

} // namespace rankdbg::symbols
