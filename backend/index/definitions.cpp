// Where a name is defined. No compiler resolves it here, so all that it may mean is given, the nearest kind
// only.

#include "index/lookups.hpp"

#include "base/matching.hpp"
#include "base/text.hpp"
#include "index/fortran_names.hpp"

namespace rankdbg::index {
namespace {

using Symbols = std::vector<SourceSymbol>;

// Keeps those that pass, unless none does.
void prefer(Symbols& symbols, const std::function<bool(const SourceSymbol&)>& passes) {
    if (std::ranges::any_of(symbols, passes)) {
        std::erase_if(symbols, std::not_fn(passes));
    }
}

Symbols namedInIndex(const ProgramIndex& index, const std::string& name, bool anyCase) {
    Symbols found;
    std::ranges::copy_if(index.symbols(), std::back_inserter(found), [&](const SourceSymbol& symbol) {
        return symbol.name.size() == name.size() && (anyCase ? toLower(symbol.name) : symbol.name) == name;
    });
    return found;
}

Symbols namedInFortranFiles(const ProgramIndex& index, const std::string& name, const Stop& stop) {
    Symbols found;
    for (const auto& file : index.files()) {
        const auto text = file.fortran && !stop ? textOf(file.path).value_or("") : "";
        if (findWholeWord(toLower(text), name) != std::string::npos) {
            std::ranges::copy_if(FortranNames(file.path, text).outline(), std::back_inserter(found),
                                 [&](const SourceSymbol& symbol) { return symbol.name == name; });
        }
    }
    return found;
}

Symbols inFortran(const ProgramIndex& index, const SourceFile& file, const command::FindDefinition& asked,
                  const Stop& stop) {
    const auto name = toLower(asked.text);
    if (asked.member) {
        auto found = namedInFortranFiles(index, name, stop);
        std::erase_if(found, [](const SourceSymbol& symbol) { return symbol.kind != SymbolKind::Member; });
        return found;
    }
    const FortranNames here(file.path, textOf(file.path).value_or(""));
    if (const auto declared = here.declaredAround(asked.line, name)) {
        return {*declared};
    }
    const auto listed = here.listedAround(asked.line, name);
    const auto wanted = listed ? listed->second : name;
    auto found = namedInIndex(index, wanted, true);
    std::erase_if(found, [](const SourceSymbol& symbol) { return symbol.kind == SymbolKind::Member; });
    found = found.empty() ? namedInFortranFiles(index, wanted, stop) : found;
    prefer(found, [](const SourceSymbol& symbol) { return symbol.kind != SymbolKind::Member; });
    prefer(found, [&](const SourceSymbol& symbol) {
        return listed ? symbol.owner == listed->first : symbol.path == file.path;
    });
    return found;
}

Symbols inC(const ProgramIndex& index, const SourceFile* file, const command::FindDefinition& asked) {
    auto found = namedInIndex(index, asked.text, false);
    if (asked.member) {
        std::erase_if(found, [](const SourceSymbol& symbol) { return !symbol.owner; });
        return found;
    }
    const auto inFile = file != nullptr ? index.localsIn(*file) : Symbols();
    auto around = inFile.end();
    for (auto one = inFile.begin(); one != inFile.end(); ++one) {
        if (one->kind == SymbolKind::Function && one->line <= asked.line &&
            (around == inFile.end() || one->line > around->line)) {
            around = one;
        }
    }
    std::optional<SourceSymbol> local;
    for (auto one = around; one != inFile.end() && (one == around || one->kind == SymbolKind::Local); ++one) {
        if (one != around && one->name == asked.text && one->line <= asked.line &&
            (!local || one->line > local->line)) {
            local = *one;
        }
    }
    if (local) {
        return {*local};
    }
    prefer(found, [&](const SourceSymbol& symbol) {
        return symbol.kind == SymbolKind::Member ? around != inFile.end() && symbol.owner == around->owner
                                                 : true;
    });
    prefer(found, [&](const SourceSymbol& symbol) {
        return around != inFile.end() && around->owner && symbol.owner == around->owner;
    });
    return found;
}

} // namespace

reply::Symbols answer(const ProgramIndex& index, const command::FindDefinition& asked, const Stop& stop) {
    constexpr std::size_t most = 200;
    const auto* file = index.fileAt(asked.path);
    auto found = asked.text.empty()                 ? Symbols()
                 : file != nullptr && file->fortran ? inFortran(index, *file, asked, stop)
                                                    : inC(index, file, asked);
    const bool cut = found.size() > most;
    found.resize(std::min(found.size(), most));
    return {found, cut ? std::optional(true) : std::nullopt};
}

} // namespace rankdbg::index
