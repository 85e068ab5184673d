#include "symbols/program.hpp"

#include "base/text.hpp"
#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <sstream>

namespace rankdbg::symbols {

std::string pathInProcess(int pid, const std::string& path) {
    std::error_code ignored;
    const auto root = std::filesystem::read_symlink(fmt::format("/proc/{}/root", pid), ignored).string();
    return root.size() > 1 && path.starts_with(root + '/') ? path.substr(root.size()) : path;
}

std::vector<Mapping> mappingsOfProcess(int pid, const std::string& root) {
    const auto process = fmt::format("/proc/{}", pid);
    std::error_code ignored;
    const auto program = std::filesystem::read_symlink(process + "/exe", ignored).string();
    std::vector<Mapping> mappings;
    std::ifstream table(process + "/maps");
    for (std::string line; std::getline(table, line);) {
        const auto slash = line.find(" /");
        if (slash == std::string::npos) {
            continue;
        }
        Mapping mapping{.path = line.substr(slash + 1)};
        std::string rights;
        char dash = 0;
        std::istringstream(line) >> std::hex >> mapping.from >> dash >> mapping.to >> rights >>
            mapping.offset;
        const bool replaced = mapping.path.ends_with(" (deleted)");
        if (rights.ends_with('p') && (!replaced || mapping.path == program)) {
            mapping.path = replaced       ? process + "/exe"
                           : root.empty() ? mapping.path
                                          : root + pathInProcess(pid, mapping.path);
            mappings.push_back(std::move(mapping));
        }
    }
    return mappings;
}

std::vector<Program::File>& Program::files() {
    if (!files_) {
        auto& all = files_.emplace();
        for (auto& mapping : list_()) {
            // Segments of a small file share its first page, so an offset of 0 need not start a new copy.
            if (!all.empty() && all.back().first.path == mapping.path &&
                (mapping.offset != 0 || mapping.from == all.back().to)) {
                all.back().to = mapping.to;
            } else if (mapping.offset == 0) {
                all.push_back({mapping, mapping.to});
            }
        }
    }
    return *files_;
}

std::optional<Image> Program::imageOf(File& file) {
    if (!file.image) {
        file.image.emplace();
        Binary* binary = Binary::open(file.first.path).value_or(nullptr);
        const auto segments = binary != nullptr ? binary->elf().segments() : std::vector<GElf_Phdr>();
        const auto first = std::ranges::find(segments, PT_LOAD, &GElf_Phdr::p_type);
        if (first != segments.end()) {
            binary->root = root_;
            file.image = {binary, file.first.from - (first->p_vaddr - first->p_offset)};
        }
    }
    return file.image->binary != nullptr ? file.image : std::nullopt;
}

std::optional<Image> Program::imageAt(Address address) {
    auto& all = files();
    const auto after =
        std::ranges::upper_bound(all, address, {}, [](const File& file) { return file.first.from; });
    const auto image = after == all.begin() ? std::nullopt : imageOf(*std::prev(after));
    // By the file's segments, since its zeroed data has no mapping with a name.
    const auto holds = [&](const GElf_Phdr& segment) {
        return segment.p_type == PT_LOAD && address - image->bias - segment.p_vaddr < segment.p_memsz;
    };
    return image && std::ranges::any_of(image->binary->elf().segments(), holds) ? image : std::nullopt;
}

std::vector<Image> Program::imagesWithDebugInformation() {
    std::vector<Image> images;
    for (auto& file : files()) {
        if (const auto image = imageOf(file); image && image->binary->dwarf() != nullptr) {
            images.push_back(*image);
        }
    }
    return images;
}

bool Program::isFortranAt(Address pc) {
    const auto image = imageAt(pc);
    const Die unit = image ? image->binary->unitAt(pc - image->bias) : Die();
    // After link-time optimisation one unit holds the code of every language.
    return image && unit.name() == "<artificial>" ? image->binary->procedureAt(pc - image->bias).isFortran()
                                                  : unit.isFortran();
}

bool Program::hasMacrosAt(Address pc) {
    const auto image = imageAt(pc);
    const Die unit = image ? image->binary->unitAt(pc - image->bias) : Die();
    return unit && (unit.own(DW_AT_macros) || unit.own(DW_AT_GNU_macros) || unit.own(DW_AT_macro_info));
}

std::optional<std::string> Program::symbolAt(Address address) {
    const auto image = imageAt(address);
    const auto symbol = image ? image->binary->symbolFile().symbolAt(address - image->bias) : std::nullopt;
    if (!image || !symbol) {
        return std::nullopt;
    }
    const auto offset = address - image->bias - symbol->address;
    return std::string(symbol->name) + (offset == 0 ? "" : fmt::format("+{}", offset));
}

std::optional<Address> Program::addressOfSymbol(std::string_view name, std::string_view library) {
    for (auto& file : files()) { // the program itself lies lowest, and its copy is the one in use
        const auto image = baseName(file.first.path).starts_with(library) ? imageOf(file) : std::nullopt;
        const auto symbol = image ? image->binary->symbolFile().symbolNamed(name) : std::nullopt;
        if (image && symbol && symbol->type != STT_TLS) {
            return symbol->address + image->bias;
        }
    }
    return std::nullopt;
}

std::optional<std::pair<Image, ElfSymbol>> Program::symbolInAnyCase(std::string_view lower) {
    std::vector<std::pair<Image, ElfSymbol>> found;
    for (auto& file : files()) {
        const auto image = imageOf(file);
        for (const auto& symbol :
             image ? image->binary->symbolFile().symbolsInAnyCase(lower) : std::vector<ElfSymbol>()) {
            found.emplace_back(*image, symbol);
        }
    }
    if (std::ranges::any_of(found, [](const auto& one) { return one.second.global; })) {
        std::erase_if(found, [](const auto& one) { return !one.second.global; });
    }
    for (const auto& [image, symbol] : found) {
        const auto& [firstImage, first] = found.front();
        if (symbol.global ? symbol.name != first.name
                          : image != firstImage || symbol.address != first.address) {
            invalid(fmt::format("Several symbols are called \"{}\". Print it in a frame of C.", lower));
        }
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

Address Program::addressOfVariable(const Image& image, Address inFile, Memory& memory) {
    const auto symbol = image.binary->symbolFile().symbolAt(inFile);
    if (!symbol || !symbol->global) {
        return inFile + image.bias;
    }
    const auto within = inFile - symbol->address;
    if (const auto own = image.binary->elf().bindingOf(symbol->name); own && !own->copy) {
        return memory.load<Address>(own->address + image.bias) + within;
    }
    // The library's own code never uses it. The program is the lowest of the files that are no data.
    for (auto& file : files()) {
        if (const auto program = imageOf(file)) {
            const auto copy = program->binary->elf().bindingOf(symbol->name);
            return copy && copy->copy ? copy->address + program->bias + within : inFile + image.bias;
        }
    }
    return inFile + image.bias;
}

} // namespace rankdbg::symbols
