#include "symbols/elf_file.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <functional>
#include <unistd.h>

namespace rankdbg::symbols {
namespace {

void forEachSection(Elf* elf, const std::function<void(const GElf_Shdr&, Elf_Data*)>& use,
                    std::initializer_list<GElf_Word> types) {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != nullptr && std::ranges::count(types, header.sh_type) > 0) {
            use(header, elf_getdata(section, nullptr));
        }
    }
}

// The processor's numbers for the relocations that fill a slot and that copy a variable.
std::pair<GElf_Xword, GElf_Xword> relocationsOf(Elf* elf) {
    GElf_Ehdr file{};
    gelf_getehdr(elf, &file);
    return file.e_machine == EM_AARCH64 ? std::pair(R_AARCH64_GLOB_DAT, R_AARCH64_COPY)
           : file.e_machine == EM_PPC64 ? std::pair(R_PPC64_ADDR64, R_PPC64_COPY)
                                        : std::pair(R_X86_64_GLOB_DAT, R_X86_64_COPY);
}

} // namespace

Result<std::unique_ptr<ElfFile>> ElfFile::open(const std::string& path, Access access) {
    elf_version(EV_CURRENT);
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return fail(fmt::format("Cannot read {}: {}.", path, std::strerror(errno)));
    }
    const bool mapped = access == Access::Mapped;
    std::shared_ptr<Elf> elf(elf_begin(fd, mapped ? ELF_C_READ_MMAP : ELF_C_READ, nullptr), [=](Elf* ended) {
        elf_end(ended);
        if (!mapped) { // its sections were read as they were needed
            ::close(fd);
        }
    });
    const bool read = elf_kind(elf.get()) == ELF_K_ELF && (!mapped || elf_cntl(elf.get(), ELF_C_FDREAD) == 0);
    if (mapped) {
        ::close(fd);
    }
    if (!read) {
        return fail(fmt::format("{} is not an ELF file, or is damaged.", path));
    }
    return std::make_unique<ElfFile>(std::move(elf), access);
}

std::vector<GElf_Phdr> ElfFile::segments() const {
    std::vector<GElf_Phdr> found;
    for (GElf_Phdr next; gelf_getphdr(raw(), static_cast<int>(found.size()), &next) != nullptr;) {
        found.push_back(next);
    }
    return found;
}

std::span<const unsigned char> ElfFile::x86Code(Address from, Address to) const {
    GElf_Ehdr header;
    std::size_t size = 0;
    const auto* file = reinterpret_cast<const unsigned char*>(elf_rawfile(raw(), &size));
    if (file == nullptr || gelf_getehdr(raw(), &header) == nullptr || header.e_machine != EM_X86_64) {
        return {};
    }
    for (const auto& segment : segments()) {
        if (segment.p_type == PT_LOAD && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset && segment.p_vaddr <= from && from <= to &&
            to - segment.p_vaddr <= segment.p_filesz) {
            return {file + segment.p_offset + (from - segment.p_vaddr), to - from};
        }
    }
    return {};
}

std::string ElfFile::buildId() const {
    const void* bytes = nullptr;
    const auto size = dwelf_elf_gnu_build_id(raw(), &bytes);
    return size > 0 ? std::string(static_cast<const char*>(bytes), static_cast<std::size_t>(size)) : "";
}

const std::vector<ElfSymbol>& ElfFile::symbols() {
    if (symbols_) {
        return *symbols_;
    }
    auto& all = symbols_.emplace();
    const auto add = [&](const GElf_Shdr& header, Elf_Data* data) {
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
            const char* name = elf_strptr(raw(), header.sh_link, symbol.st_name);
            const int type = GELF_ST_TYPE(symbol.st_info);
            if (name != nullptr && symbol.st_shndx != SHN_UNDEF &&
                (type == STT_OBJECT || type == STT_FUNC || type == STT_TLS)) {
                all.push_back(
                    {name, symbol.st_value, symbol.st_size, type, GELF_ST_BIND(symbol.st_info) != STB_LOCAL});
            }
        }
    };
    forEachSection(raw(), add, {SHT_SYMTAB, SHT_DYNSYM});
    std::ranges::stable_sort(all, {}, &ElfSymbol::address);
    return all;
}

std::optional<ElfSymbol> ElfFile::symbolAt(Address address, bool threadLocal) {
    const auto& all = symbols();
    for (auto after = std::ranges::upper_bound(all, address, {}, &ElfSymbol::address);
         after != all.begin();) {
        const ElfSymbol& symbol = *--after;
        if ((symbol.type == STT_TLS) == threadLocal && symbol.size > 0) {
            return address - symbol.address < symbol.size ? std::optional(symbol) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<ElfSymbol> ElfFile::symbolNamed(std::string_view name) {
    const auto found = std::ranges::find(symbols(), name, &ElfSymbol::name);
    return found == symbols().end() ? std::nullopt : std::optional(*found);
}

std::vector<ElfSymbol> ElfFile::symbolsInAnyCase(std::string_view lower) {
    std::vector<ElfSymbol> found;
    std::ranges::copy_if(symbols(), std::back_inserter(found), [&](const ElfSymbol& symbol) {
        return symbol.name.size() == lower.size() && toLower(symbol.name) == lower;
    });
    return found;
}

std::optional<ElfFile::Binding> ElfFile::bindingOf(std::string_view name) {
    if (!bindings_) {
        auto& all = bindings_.emplace();
        const auto types = relocationsOf(raw());
        const auto add = [&](const GElf_Shdr& header, Elf_Data* data) {
            Elf_Scn* table = elf_getscn(raw(), header.sh_link);
            GElf_Shdr names{};
            gelf_getshdr(table, &names);
            Elf_Data* entries = elf_getdata(table, nullptr);
            GElf_Rela relocation;
            GElf_Sym symbol;
            for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
                const auto type = GELF_R_TYPE(relocation.r_info);
                if ((type == types.first || type == types.second) && relocation.r_addend == 0 &&
                    gelf_getsym(entries, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) !=
                        nullptr) {
                    const char* bound = elf_strptr(raw(), names.sh_link, symbol.st_name);
                    all.push_back({bound != nullptr ? bound : "", relocation.r_offset, type == types.second});
                }
            }
        };
        forEachSection(raw(), add, {SHT_RELA});
        std::ranges::sort(all, {}, &Binding::name);
    }
    const auto found = std::ranges::lower_bound(*bindings_, name, {}, &Binding::name);
    return found != bindings_->end() && found->name == name ? std::optional(*found) : std::nullopt;
}

} // namespace rankdbg::symbols
