#include "index/program_index.hpp"

#include "index/fortran_names.hpp"
#include "index/lookups.hpp"
#include "index/unit_reader.hpp"
#include "symbols/binary.hpp"
#include "symbols/catalogue.hpp"

#include <algorithm>
#include <set>

namespace rankdbg::index {
namespace {

// Not through Binary::open, which keeps every file.
void withUnits(const std::string& path, const std::function<void(const std::vector<symbols::Die>&)>& use) {
    if (auto elf = symbols::ElfFile::open(path, symbols::ElfFile::Access::Read)) {
        symbols::Binary binary(path, std::move(*elf));
        use(binary.units());
    }
}

auto placeOf(const SourceSymbol& symbol) {
    return std::tie(symbol.path, symbol.line, symbol.name, symbol.kind, symbol.expression);
}

} // namespace

ProgramIndex::Contents ProgramIndex::read(const std::string& binary, const Stop& stop) {
    Contents contents;
    const auto before = [](const SourceSymbol& one, const SourceSymbol& other) {
        return placeOf(one) < placeOf(other);
    };
    std::set<SourceSymbol, decltype(before)> symbols; // every unit describes its headers anew
    CommonMembers commons;
    withUnits(binary, [&](const std::vector<symbols::Die>& units) {
        for (std::size_t number = 0; number < units.size() && !stop; ++number) {
            const bool fortran = units[number].isFortran();
            for (const auto& path : filesOf(units[number])) {
                contents.files.try_emplace(path, Use{number, fortran});
            }
            readSymbols(units[number], false, commons, [&](SourceSymbol symbol) {
                if (auto& use = contents.files[symbol.path];
                    symbol.kind == SymbolKind::Function && !use.hasCode) {
                    use = {number, fortran, true};
                }
                symbols.insert(std::move(symbol));
            });
        }
    });
    contents.symbols.assign(symbols.begin(), symbols.end());
    return contents;
}

void ProgramIndex::update(const std::vector<std::string>& binaries, const Locate& locate,
                          const std::string& rules, const Stop& stop) {
    bool changed = std::exchange(rules_, rules) != rules;
    changed = std::erase_if(
                  binaries_,
                  [&](const auto& known) { return std::ranges::count(binaries, known.first) == 0; }) > 0 ||
              changed;
    for (const auto& binary : binaries) {
        std::error_code missing;
        const auto builtAt = std::filesystem::last_write_time(binary, missing);
        const auto known = binaries_.find(binary);
        // While the linker runs, the old contents are the best that there is.
        if (!missing && (known == binaries_.end() || known->second.builtAt != builtAt)) {
            (binaries_[binary] = read(binary, stop)).builtAt = builtAt;
            changed = true;
        }
    }
    if (changed) {
        gather(locate);
        programs_ = binaries;
        std::erase_if(programs_, [this](const std::string& binary) {
            return !binaries_.contains(binary) || binaries_.at(binary).files.empty();
        });
    }
}

void ProgramIndex::gather(const Locate& locate) {
    std::map<std::string, SourceFile> byBuilt;
    symbols_.clear();
    for (const auto& [binary, contents] : binaries_) {
        for (const auto& [built, use] : contents.files) {
            if (!byBuilt.contains(built)) {
                byBuilt[built] = {built, locate(built), use.fortran};
            }
        }
        for (const auto& symbol : contents.symbols) {
            symbols_.emplace_back(symbol).path = byBuilt.at(symbol.path).path;
        }
    }
    files_.clear();
    for (auto& [built, file] : byBuilt) {
        files_.push_back(std::move(file));
    }
    addUnlinkedModules();
    std::ranges::sort(files_, {}, &SourceFile::path);
    files_.erase(std::ranges::unique(files_, {}, &SourceFile::path).begin(), files_.end());
    std::ranges::sort(symbols_, {}, placeOf);
    symbols_.erase(std::ranges::unique(symbols_, {}, placeOf).begin(), symbols_.end());
}

// A module with only types and constants has no code, so the linker takes nothing of it from a library.
void ProgramIndex::addUnlinkedModules() {
    std::set<std::filesystem::path> linked;
    std::set<std::filesystem::path> folders;
    for (const auto& file : files_) {
        if (file.fortran) {
            folders.insert(linked.emplace(file.path).first->parent_path());
        }
    }
    for (const auto& path : symbols::fortranFilesIn(folders)) {
        const auto names = linked.contains(path) ? std::vector<SourceSymbol>()
                                                 : FortranNames(path, textOf(path).value_or("")).outline();
        if (!names.empty() && std::ranges::count(names, SymbolKind::Function, &SourceSymbol::kind) == 0) {
            files_.push_back({path, path, true});
            symbols_.insert(symbols_.end(), names.begin(), names.end());
        }
    }
}

const SourceFile* ProgramIndex::fileAt(const std::string& path) const {
    const auto plain = std::filesystem::path(path).lexically_normal().string();
    const auto found = std::ranges::find_if(
        files_, [&](const SourceFile& file) { return file.path == plain || file.built == plain; });
    return found == files_.end() ? nullptr : &*found;
}

std::vector<SourceSymbol> ProgramIndex::localsIn(const SourceFile& file) const {
    std::vector<SourceSymbol> found;
    const auto take = [&](SourceSymbol symbol) {
        if (symbol.path == file.built &&
            (symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::Local)) {
            found.emplace_back(std::move(symbol)).path = file.path;
        }
    };
    for (const auto& [binary, contents] : binaries_) {
        if (const auto use = contents.files.find(file.built); use != contents.files.end() && found.empty()) {
            withUnits(binary, [&](const std::vector<symbols::Die>& units) {
                if (use->second.unit < units.size()) {
                    CommonMembers commons;
                    readSymbols(units[use->second.unit], true, commons, take);
                }
            });
        }
    }
    return found;
}

} // namespace rankdbg::index
