#include "preload/weak_references.hpp"

#include "preload/checks_link.hpp"
#include "preload/mpi_library.hpp"

#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace rankdbg::preload {
namespace {

// Walks the list anew for each object, since dlsym and dlopen must not be called during a walk.
bool loadedObject(int index, dl_phdr_info& object) {
    struct Wanted {
        int left;
        dl_phdr_info* into;
    } wanted{index, &object};
    const auto visit = [](dl_phdr_info* one, std::size_t, void* data) {
        auto& state = *static_cast<Wanted*>(data);
        state.into->dlpi_addr = one->dlpi_addr;
        state.into->dlpi_phdr = one->dlpi_phdr;
        state.into->dlpi_phnum = one->dlpi_phnum;
        return state.left-- == 0 ? 1 : 0;
    };
    return ::dl_iterate_phdr(visit, &wanted) != 0;
}

template <class T>
T* pointerAt(std::uintptr_t address) {
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

struct References {
    const Elf64_Rela* begin = nullptr;
    std::size_t count = 0;
    std::size_t relative = 0; // these come first, and name no symbol
    const Elf64_Sym* symbols = nullptr;
    const char* names = nullptr;
    // The pages that the loader has made read-only.
    std::uintptr_t sealedFrom = 0;
    std::uintptr_t sealedTo = 0;
};

std::uintptr_t pageOf(std::uintptr_t address) {
    return address & ~(static_cast<std::uintptr_t>(::getpagesize()) - 1);
}

void readDynamicSection(const Elf64_Dyn* entry, std::uintptr_t base, References& found) {
    for (; entry->d_tag != DT_NULL; ++entry) {
        // On most processors the loader has added the base already.
        const auto address = entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0);
        found.begin = entry->d_tag == DT_RELA ? pointerAt<const Elf64_Rela>(address) : found.begin;
        found.count = entry->d_tag == DT_RELASZ ? entry->d_un.d_val / sizeof(Elf64_Rela) : found.count;
        found.relative = entry->d_tag == DT_RELACOUNT ? entry->d_un.d_val : found.relative;
        found.symbols = entry->d_tag == DT_SYMTAB ? pointerAt<const Elf64_Sym>(address) : found.symbols;
        found.names = entry->d_tag == DT_STRTAB ? pointerAt<const char>(address) : found.names;
    }
}

References referencesOf(const dl_phdr_info& object) {
    References found;
    for (int index = 0; index < object.dlpi_phnum; ++index) {
        const auto& segment = object.dlpi_phdr[index];
        const auto start = object.dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_GNU_RELRO) {
            found.sealedFrom = pageOf(start);
            found.sealedTo = pageOf(start + segment.p_memsz);
        } else if (segment.p_type == PT_DYNAMIC) {
            readDynamicSection(pointerAt<const Elf64_Dyn>(start), object.dlpi_addr, found);
        }
    }
    return found.begin != nullptr && found.symbols != nullptr && found.names != nullptr ? found
                                                                                        : References();
}

bool inOneLibrary(const void* one, const void* other) {
    Dl_info first{};
    Dl_info second{};
    return ::dladdr(one, &first) != 0 && ::dladdr(other, &second) != 0 && first.dli_fbase == second.dli_fbase;
}

// Whether a reference has found a wrapper of ours with nothing behind it.
bool leadsNowhere(const char* name, const void* found) {
    void* behindChecks = ::dlsym(RTLD_DEFAULT, behindChecksSymbol);
    if (!inOneLibrary(found, reinterpret_cast<const void*>(&pageOf)) && !inOneLibrary(found, behindChecks)) {
        return false;
    }
    const auto search =
        behindChecks != nullptr ? reinterpret_cast<void* (*)(const char*)>(behindChecks) : nextDefinition;
    return search(name) == nullptr;
}

void clearSlot(std::uintptr_t slot, const References& references) {
    const bool sealed = slot >= references.sealedFrom && slot < references.sealedTo;
    void* page = pointerAt<void>(pageOf(slot));
    if (!sealed || ::mprotect(page, 1, PROT_READ | PROT_WRITE) == 0) {
        *pointerAt<void*>(slot) = nullptr;
    }
    if (sealed) {
        ::mprotect(page, 1, PROT_READ);
    }
}

} // namespace

void hideMissingCalls() {
    dl_phdr_info object{};
    for (int index = 0; loadedObject(index, object); ++index) {
        const auto references = referencesOf(object);
        for (auto at = references.relative; at < references.count; ++at) {
            const auto& reference = references.begin[at];
            const auto& symbol = references.symbols[ELF64_R_SYM(reference.r_info)];
            if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_WEAK) {
                continue;
            }
            const char* name = references.names + symbol.st_name;
            const auto slot = object.dlpi_addr + reference.r_offset;
            if ((std::strncmp(name, "MPI_", 4) == 0 || std::strncmp(name, "PMPI_", 5) == 0) &&
                leadsNowhere(name, *pointerAt<void*>(slot))) {
                clearSlot(slot, references);
            }
        }
    }
    ::dlerror(); // clears our errors, so that the program does not find them
}

} // namespace rankdbg::preload
