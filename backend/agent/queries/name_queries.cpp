// The names in a rank's program: of functions, files and libraries.

#include "agent/queries/queries.hpp"
#include "base/system_paths.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

Findings<Done> named(std::vector<std::string> names) {
    return {.names = std::move(names)};
}

// Whether the path ends in that name, in whole parts.
bool isFile(std::string_view path, const std::string& name) {
    return path == name || path.ends_with('/' + name);
}

} // namespace

Task<Result<CodePlace>> answer(AskedRank asked, wire::query::Locate query) {
    auto& breakpoints = asked.rank.gdb().breakpoints;
    const auto found = co_await breakpoints.insert(query.location, asked.rank.inferior(), false);
    if (!found) {
        co_return fail(found.error());
    }
    breakpoints.remove(found->number);
    for (const auto& site : found->sites) {
        if (site.at.place.line) {
            co_return CodePlace{site.at.place};
        }
    }
    // FILE:1 asks for the file, and since GDB 16 a line ahead of every function takes no breakpoint.
    if (found->whyPending && found->whyPending->kind == ErrorKind::NoLine && query.location.ends_with(":1")) {
        const auto place = co_await asked.rank.gdb().symbols.placeOf(asked.rank.inferior(), query.location);
        if (place.line) {
            co_return CodePlace{place};
        }
    }
    co_return fail(found->whyPending.value_or(
        Error{query.location + " has no debug information.", ErrorKind::NoDebugInfo}));
}

Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::Complete query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    co_return (co_await asked.rank.gdb().expressions.complete(frame->context, query.text, query.location))
        .map(named);
}

Task<Result<Findings<Done>>> answer(AskedRank asked, command::ListSources /*query*/) {
    co_return (co_await asked.rank.gdb().symbols.sourceFiles(asked.rank.thread())).map(named);
}

Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::ListLibraries /*query*/) {
    co_return named(asked.rank.libraries().paths());
}

Task<Result<wire::answer::SourceCopies>> answer(AskedRank asked, wire::query::CopySources /*query*/) {
    wire::answer::SourceCopies copies;
    const auto root = asked.rank.root();
    if (root.empty()) {
        co_return copies;
    }
    const auto paths = co_await asked.rank.gdb().symbols.sourceFiles(asked.rank.thread());
    std::size_t room = std::size_t{256} << 20U;
    for (const auto& path : paths.value_or(std::vector<std::string>())) {
        std::error_code ignored;
        if (!path.starts_with('/') || !std::filesystem::is_regular_file(root + path, ignored) ||
            std::filesystem::equivalent(path, root + path, ignored)) {
            continue;
        }
        if (auto text = io::readFile(root + path, room)) {
            room -= text->size();
            copies.paths.push_back(path);
            copies.texts.push_back(std::move(*text));
        }
    }
    co_return copies;
}

Task<Result<Findings<Done>>> answer(AskedRank asked, command::BreakMatching query) {
    DebuggedRank& rank = asked.rank;
    auto functions = co_await rank.gdb().symbols.functionsMatching(rank.thread(), query.pattern);
    if (!functions) {
        co_return fail(functions.error());
    }
    // GDB calls a module's procedure module::name, but its author would write ^name.
    if (query.pattern.starts_with('^')) {
        const auto pattern = "::" + query.pattern.substr(1);
        const auto inModules = co_await rank.gdb().symbols.functionsMatching(rank.thread(), pattern);
        for (const auto& function : inModules.value_or(std::vector<mi::Symbol>())) {
            if (isFortran({.file = function.place.path})) {
                functions->push_back(function);
            }
        }
    }
    Findings<Done> findings;
    for (const auto& [name, place] : *functions) {
        const auto path = place.path.value_or("");
        const bool wanted = query.file ? isFile(path, *query.file) : !isSystemPath(path);
        // Not what the compiler added, such as gfortran's main() and __copy_TYPE, or g++'s initialisers.
        const bool artificial = name.starts_with("__") || name.find("::__") != std::string::npos ||
                                name.starts_with("_GLOBAL_") || (name == "main" && isFortran({.file = path}));
        if (wanted && !artificial) {
            const auto file = baseName(path);
            const bool plain = file.find_first_of(" \t:,'()") == std::string_view::npos;
            findings.names.push_back(fmt::format("{0}{1}{0}:{2}", plain ? "" : "\"", file, name));
        }
    }
    co_return findings;
}

} // namespace rankdbg::agent
