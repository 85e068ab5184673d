#include "session/commands/commands.hpp"

#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

Result<> checkFolder(const std::string& folder) {
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored)
               ? Result<>()
               : fail(ErrorKind::File, fmt::format("There is no folder {} on {}.", folder, io::hostName()));
}

// No shell has seen what is typed at the prompt.
std::string withHome(const std::string& folder) {
    const char* home = std::getenv("HOME");
    return home != nullptr && (folder == "~" || folder.starts_with("~/")) ? home + folder.substr(1) : folder;
}

Response<reply::None> rulesChanged(Engine& engine) {
    engine.listed.reset();
    if (engine.phase() == Phase::Ready) {
        engine.breakpoints.announce(); // their places may be in other files now
    }
    return {.message = engine.sources.rules().describe()};
}

} // namespace

Task<std::string> pathInBuild(Call call, std::string path) {
    Engine& engine = call.engine;
    const auto live = call.live();
    if (!engine.sources.rules().any() || !path.starts_with('/') || live.empty()) {
        co_return path;
    }
    const command::ListSources query;
    const auto built = (co_await askOne(call, live, query)).names;
    const auto name = std::filesystem::path(path).filename().string();
    const auto today = engine.sources.find(path); // the program may have been built again where it has moved
    const auto found = std::ranges::find_if(built, [&](const std::string& file) {
        std::error_code ignored;
        return file.ends_with(name) && std::filesystem::equivalent(engine.sources.find(file), today, ignored);
    });
    co_return found != built.end() ? *found : path;
}

Execution<command::Directory> execute(Call call, command::Directory command) {
    for (auto& folder : command.folders) {
        folder = withHome(folder);
        if (const auto there = checkFolder(folder); !there) {
            co_return fail(there.error());
        }
    }
    call.engine.sources.searchFirst(command.folders);
    co_return rulesChanged(call.engine);
}

Execution<command::SubstitutePath> execute(Call call, command::SubstitutePath command) {
    auto& sources = call.engine.sources;
    if (command.to && command.fallback) {
        sources.addFallback(command.from.value_or(""), withHome(*command.to));
    } else if (command.to) {
        if (command.from.value_or("").empty()) {
            co_return fail(ErrorKind::Invalid, "Name the folder that the sources were built in too.");
        }
        if (const auto there = checkFolder(withHome(*command.to)); !there) {
            co_return fail(there.error());
        }
        sources.substitute(*command.from, withHome(*command.to));
    } else if (!sources.forgetSubstitution(command.from)) {
        co_return fail(ErrorKind::NotFound,
                       fmt::format("There is no rule for {}. {}", *command.from, sources.rules().describe()));
    }
    co_return rulesChanged(call.engine);
}

} // namespace rankdbg::session::commands
