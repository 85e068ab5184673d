// `info modules` and `info module variables`.

#include "base/text.hpp"
#include "values/text/type_text.hpp"

#include "agent/queries/queries.hpp"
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

Findings<Done> listModules(AskedRank asked, const command::ListModules& query) {
    const Pattern modules(query.variables ? query.module : query.pattern);
    const Pattern names(query.pattern);
    Findings<Done> findings{asked.answers(Done())};
    for (const auto& module : symbols::Modules(asked.rank.program()).all()) {
        if (!modules.matches(module.module)) {
            continue;
        }
        if (!query.variables) {
            findings.names.push_back(module.module);
            continue;
        }
        std::map<std::string, Result<ValueText>> types;
        for (const auto& [name, die] : symbols::Catalogue::of(*module.image.binary).membersOf(module.die)) {
            if (symbols::Symbol{die}.isData() && !symbols::isArtificial(name) && names.matches(name)) {
                types[name] = symbols::attempt([&, die = die] {
                    return ValueText{values::declaredType(symbols::Type::of(die, module.image)) +
                                     (die.tag() == DW_TAG_constant ? ", parameter" : "")};
                });
            }
        }
        for (const auto& [name, type] : types) {
            findings.variables.push_back(asked.variable(module.module + "::" + name, type));
        }
    }
    return findings;
}

} // namespace

Task<Result<Findings<Done>>> answer(AskedRank asked, command::ListModules query) {
    co_return symbols::attempt([&] { return listModules(asked, query); });
}

} // namespace rankdbg::agent
