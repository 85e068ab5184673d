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
               : fail(fmt::format("There is no folder {} on {}.", folder, io::hostName()));
}

// No shell has seen what is typed at the prompt.
std::string withHome(const std::string& folder) {
    const char* home = std::getenv("HOME");
    return home != nullptr && (folder == "~" || folder.starts_with("~/")) ? home + folder.substr(1) : folder;
}

CommandResult rulesChanged(Engine& engine) {
    engine.listed.reset();
    engine.breakpoints.announce(); // their places may be in other files now
    return {.message = engine.sources.describeRules()};
}

} // namespace

Task<std::string> pathInBuild(Call call, std::string path) {
    Engine& engine = call.engine;
    const auto live = call.ranks & engine.table.live();
    if (!engine.sources.hasRules() || !path.starts_with('/') || live.empty()) {
        co_return path;
    }
    const wire::Query query = command::ListSources{};
    const auto built = (co_await engine.nodes.ask(RankSet(live.front()), query)).names;
    const auto name = std::filesystem::path(path).filename().string();
    const auto found = std::ranges::find_if(built, [&](const std::string& file) {
        std::error_code ignored;
        return file.ends_with(name) && std::filesystem::equivalent(engine.sources.find(file), path, ignored);
    });
    co_return found != built.end() ? *found : path;
}

Task<CommandResult> execute(Call call, command::Directory command) {
    for (auto& folder : command.folders) {
        folder = withHome(folder);
        if (const auto there = checkFolder(folder); !there) {
            co_return failed(there.error());
        }
    }
    call.engine.sources.searchFirst(command.folders);
    co_return rulesChanged(call.engine);
}

Task<CommandResult> execute(Call call, command::SubstitutePath command) {
    auto& sources = call.engine.sources;
    if (command.to) {
        if (command.from.value_or("").empty()) {
            co_return failed(Error{"Name the folder that the sources were built in too."});
        }
        if (const auto there = checkFolder(withHome(*command.to)); !there) {
            co_return failed(there.error());
        }
        sources.substitute(*command.from, withHome(*command.to));
    } else if (!sources.forgetSubstitution(command.from)) {
        co_return failed(
            Error{fmt::format("There is no rule for {}. {}", *command.from, sources.describeRules())});
    }
    co_return rulesChanged(call.engine);
}

} // namespace rankdbg::session::commands
