// An ELF file through libelf: its segments, symbols and relocations. Nothing in the file is trusted.
#pragma once

#include "symbols/machine.hpp"

#include <gelf.h>
#include <memory>
#include <optional>

namespace rankdbg::symbols {

struct ElfSymbol {
    std::string_view name;
    Address address = 0; // in the file; of a thread-local one, its offset
    std::uint64_t size = 0;
    int type = STT_NOTYPE;
    bool global = false;
};

class ElfFile {
public:
    // A mapped file that is overwritten raises SIGBUS. Only a program that runs is safe from that.
    enum class Access { Mapped, Read };

    static Result<std::unique_ptr<ElfFile>> open(const std::string& path, Access access = Access::Mapped);
    ElfFile(std::shared_ptr<Elf> elf, Access access) : elf_(std::move(elf)), access_(access) {}

    [[nodiscard]] Access access() const { return access_; }

    [[nodiscard]] Elf* raw() const { return elf_.get(); }
    [[nodiscard]] std::vector<GElf_Phdr> segments() const;
    // Empty if the linker gave it none.
    [[nodiscard]] std::string buildId() const;

    // Empty if the file is for another processor, or does not hold all these bytes.
    [[nodiscard]] std::span<const unsigned char> x86Code(Address from, Address to) const;

    std::optional<ElfSymbol> symbolAt(Address address, bool threadLocal = false);
    std::optional<ElfSymbol> symbolNamed(std::string_view name);
    std::vector<ElfSymbol> symbolsInAnyCase(std::string_view lower);
    // How the dynamic linker binds a variable's name in this file: it fills a slot with the address, or, in a
    // program, copies the library's variable there.
    struct Binding {
        std::string_view name;
        Address address = 0;
        bool copy = false;
    };
    std::optional<Binding> bindingOf(std::string_view name);

private:
    const std::vector<ElfSymbol>& symbols();

    std::shared_ptr<Elf> elf_;
    Access access_;
    std::optional<std::vector<ElfSymbol>> symbols_; // by address
    std::optional<std::vector<Binding>> bindings_;  // by name
};

} // namespace rankdbg::symbols
