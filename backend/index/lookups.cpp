#include "index/lookups.hpp"

#include "base/matching.hpp"
#include "index/fortran_names.hpp"
#include "io/files.hpp"

#include <span>

namespace rankdbg::index {

std::optional<std::string> textOf(const std::string& path) {
    std::error_code missing;
    auto text = std::filesystem::is_regular_file(path, missing) ? io::readFile(path) : fail("");
    return text ? std::optional(std::move(*text)) : std::nullopt;
}

reply::Files answer(const ProgramIndex& index, const command::ListFiles& /*asked*/, const Stop& /*stop*/) {
    reply::Files files{.programs = index.programs()};
    for (const auto& file : index.files()) {
        files.paths.push_back(file.path);
    }
    return files;
}

reply::Symbols answer(const ProgramIndex& index, const command::FindSymbols& asked, const Stop& /*stop*/) {
    const bool qualified = asked.text.find(':') != std::string::npos;
    std::vector<std::pair<int, const SourceSymbol*>> matches;
    for (const auto& symbol : index.symbols()) {
        if (symbol.kind != SymbolKind::Function && symbol.kind != SymbolKind::Module &&
            symbol.kind != SymbolKind::Type) {
            continue;
        }
        if (const auto cost = qualified
                                  ? looseCost(asked.text, symbol.owner.value_or("") + "::" + symbol.name)
                                  : looseCost(asked.text, symbol.name)) {
            matches.emplace_back(*cost, &symbol);
        }
    }
    const auto kept = std::clamp<std::ptrdiff_t>(asked.most, 0, std::ssize(matches));
    std::ranges::partial_sort(matches, matches.begin() + kept);
    reply::Symbols found{.cut = kept < std::ssize(matches) ? std::optional(true) : std::nullopt};
    for (const auto& [cost, symbol] : std::span(matches).first(static_cast<std::size_t>(kept))) {
        found.symbols.push_back(*symbol);
    }
    return found;
}

reply::Symbols answer(const ProgramIndex& index, const command::ListOutline& asked, const Stop& /*stop*/) {
    const auto* file = index.fileAt(asked.path);
    reply::Symbols found;
    if (file != nullptr && file->fortran) {
        found.symbols = FortranNames(file->path, textOf(file->path).value_or("")).outline();
    }
    if (file != nullptr && found.symbols.empty()) {
        const auto own = std::ranges::equal_range(index.symbols(), file->path, {}, &SourceSymbol::path);
        found.symbols.assign(own.begin(), own.end());
    }
    return found;
}

reply::Symbols answer(const ProgramIndex& index, const command::ListGlobals& /*asked*/,
                      const Stop& /*stop*/) {
    reply::Symbols found;
    std::ranges::copy_if(index.symbols(), std::back_inserter(found.symbols),
                         [](const SourceSymbol& symbol) { return symbol.expression.has_value(); });
    return found;
}

} // namespace rankdbg::index
