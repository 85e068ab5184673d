// `info modules` and `info module variables`.

#include "agent/queries/data_queries.hpp"
#include "agent/queries/inspection.hpp"
#include "base/text.hpp"
#include "values/type_text.hpp"

#include <regex.h>

namespace rankdbg::agent {
namespace {

// Matches anywhere in a name, in any letter case. Without a pattern it matches all.
class Pattern {
public:
    explicit Pattern(const std::optional<std::string>& text) {
        if (::regcomp(&compiled_, text.value_or("").c_str(), REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
            symbols::invalid(text.value_or("") +
                             " is not a regular expression. Any characters are written .*");
        }
    }
    Pattern(const Pattern&) = delete;
    Pattern& operator=(const Pattern&) = delete;
    ~Pattern() { ::regfree(&compiled_); }

    [[nodiscard]] bool matches(const std::string& name) const {
        return ::regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
    }

private:
    regex_t compiled_{};
};

wire::Findings listModules(symbols::Program& program, Rank rank, const command::ListModules& query) {
    const Pattern modules(query.variables ? query.module : query.pattern);
    const Pattern names(query.pattern);
    auto findings = findingsOf(rank, {});
    for (const auto& module : symbols::Modules(program).all()) {
        if (!modules.matches(module.module)) {
            continue;
        }
        if (!query.variables) {
            findings.names.push_back(module.module);
            continue;
        }
        std::map<std::string, Answer> types;
        for (const auto& [name, die] : symbols::Catalogue::of(*module.image.binary).membersOf(module.die)) {
            if (symbols::Symbol{die}.isData() && !symbols::isArtificial(name) && names.matches(name)) {
                const auto type = symbols::attempt(
                    [&, die = die] { return values::declaredType(symbols::Type::of(die, module.image)); });
                types[name] =
                    type ? Answer{.value = *type + (die.tag() == DW_TAG_constant ? ", parameter" : "")}
                         : Answer::failure(type.error().message);
            }
        }
        for (const auto& [name, type] : types) {
            findings.variables.push_back({module.module + "::" + name, {{RankSet(rank), type}}});
        }
    }
    return findings;
}

} // namespace

Task<wire::Findings> inspect(DebuggedRank& rank, command::ListModules query) {
    const auto findings = symbols::attempt([&] { return listModules(rank.program(), rank.rank(), query); });
    co_return findings ? *findings : failure(rank, findings.error());
}

} // namespace rankdbg::agent
