#include "client/globals.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::client {

std::vector<GlobalScope> scopesOf(const std::vector<SourceSymbol>& globals) {
    std::map<std::pair<bool, std::string>, std::vector<SourceSymbol>> byScope;
    for (const auto& symbol : globals) {
        // A variable of C or C++ is read as ::name or as 'file.c'::name.
        const bool inModule = symbol.owner && symbol.expression.value_or("").starts_with(*symbol.owner);
        byScope[{!inModule, symbol.owner.value_or(std::string(baseName(symbol.path)))}].push_back(symbol);
    }
    std::vector<GlobalScope> scopes;
    for (auto& [scope, variables] : byScope) {
        std::ranges::sort(variables, {}, [](const SourceSymbol& symbol) {
            return std::pair(toLower(symbol.name), symbol.expression);
        });
        variables.erase(std::ranges::unique(variables, {}, &SourceSymbol::expression).begin(),
                        variables.end());
        scopes.push_back({scope.second, !scope.first, std::move(variables)});
    }
    return scopes;
}

} // namespace rankdbg::client
