// The scopes Modules and Globals: first a module, file or namespace, and then its variables.

#include "dap/handlers/handlers.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

Task<Result<std::vector<Row>>> variablesOfScope(Frames& frames, int id, Reference reference,
                                                std::vector<SourceSymbol> variables) {
    constexpr std::int64_t page = 200;
    const auto end = std::min(reference.first + page, static_cast<std::int64_t>(variables.size()));
    command::Inspect wanted;
    for (auto at = reference.first; at < end; ++at) {
        wanted.expressions.push_back(variables[static_cast<std::size_t>(at)].expression.value_or(""));
    }
    auto reading = frames.read(reference.frame, wanted);
    const auto result = co_await reading;
    if (!result.ok()) {
        co_return fail(result.error());
    }
    std::vector<Row> rows;
    Table parts;
    const auto& values = result.reply().variables;
    for (auto at = reference.first; at < end; ++at) {
        const auto& symbol = variables[static_cast<std::size_t>(at)];
        const auto value = std::ranges::find(values, symbol.expression, &Variable::name);
        if (value != values.end() && !value->groups.empty()) {
            parts[symbol.name] = value->name;
            rows.push_back(
                rowFor(frames, reference.frame, symbol.name, value->groups.front().value, value->name));
        }
    }
    frames.rememberParts(id, parts);
    if (end < std::ssize(variables)) {
        rows.push_back(
            fact("more", "...",
                 frames.add({Reference::Kind::GlobalScope, reference.frame, reference.expression, end})));
    }
    co_return rows;
}

} // namespace

Task<Result<std::vector<Row>>> globalRows(Context& context, int id, Reference scope) {
    if (!context.globals) {
        auto listing = context.session.askOutOfTurn(command::ListGlobals());
        const auto listed = co_await listing;
        if (!listed.ok()) {
            co_return std::vector(1, fact("(none)", listed.error().message));
        }
        context.globals = client::scopesOf(listed.reply().symbols);
    }
    const auto& all = *context.globals;
    if (scope.kind == Reference::Kind::GlobalScope) { // its expression is its position
        const auto variables =
            all.at(static_cast<std::size_t>(parseInt(scope.expression).value_or(0))).variables;
        co_return co_await variablesOfScope(context.frames, id, scope, variables);
    }
    const bool modules = scope.kind == Reference::Kind::Modules;
    std::vector<Row> rows;
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (const auto count = all[at].variables.size(); all[at].isModule == modules) {
            const Reference inner{Reference::Kind::GlobalScope, scope.frame, std::to_string(at)};
            rows.push_back(fact(all[at].name, fmt::format("{} variable{}", count, count == 1 ? "" : "s"),
                                context.frames.add(inner)));
        }
    }
    if (rows.empty()) {
        rows.push_back(fact("(none)", modules
                                          ? "No Fortran module of the program has variables."
                                          : "The program has no COMMON blocks, and no globals of C or C++."));
    }
    co_return rows;
}

} // namespace rankdbg::dap
