#include "session/checks/saved_run.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "rank_abi/saved_runs.hpp"

#include <bit>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace rankdbg::session {
namespace {

constexpr std::string_view savedRunFormat = "rankdbg saved run";
constexpr int defaultSaveMegabytes = 4096;

struct SavedRunFolder {
    runs::Settings files;
    std::string command;
};

std::string manifestIn(const std::string& folder) {
    return folder + "/run.json";
}

Result<std::string> commandInManifest(const std::string& folder, const std::string& text) {
    const auto manifest = nlohmann::json::parse(withoutByteOrderMark(text), nullptr, false);
    const auto field = [&](const char* name) {
        return manifest.is_object() && manifest.contains(name) ? manifest[name] : nlohmann::json();
    };
    if (field("format") != savedRunFormat || !field("command").is_string() || !field("version").is_number()) {
        return fail(
            fmt::format("{} is damaged, or is not rankdbg's. Save the run again, into an empty folder.",
                        manifestIn(folder)));
    }
    if (field("version") != runs::formatVersion) {
        return fail(fmt::format("The run in {} has version {} of the format, and this rankdbg reads version "
                                "{}. Use a newer rankdbg.",
                                folder, field("version").dump(), runs::formatVersion));
    }
    return field("command").get<std::string>();
}

Result<SavedRunFolder> readSavedRun(const Options& options) {
    namespace fs = std::filesystem;
    const auto given = options.against.value_or(options.saveRun.value_or(""));
    std::error_code error;
    SavedRunFolder found{{.folder = fs::absolute(given, error).lexically_normal()}};
    const auto& folder = found.files.folder;
    if (const auto text = io::readFile(manifestIn(folder))) {
        const auto command = commandInManifest(given, *text);
        if (!command) {
            return fail(command.error());
        }
        found.command = *command;
        while (fs::exists(found.files.indexOf(found.files.passes), error)) {
            ++found.files.passes;
        }
    } else if (given.empty() || (fs::exists(folder, error) &&
                                 !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))) {
        return fail(fmt::format("\"{}\" is not a saved run. {}", given,
                                options.against
                                    ? "Name the folder that --save-run was given."
                                    : "rankdbg writes only into a new or empty folder, so name another."));
    }
    if (options.against && found.files.passes == 0) {
        return fail(fmt::format("There is no saved run in {0}. Make one with --save-run {0}.", given));
    }
    auto existing = fs::path(folder);
    while (!fs::exists(existing, error) && existing.has_relative_path()) {
        existing = existing.parent_path();
    }
    if (options.saveRun && (!fs::is_directory(existing, error) || ::access(existing.c_str(), W_OK) != 0)) {
        return fail(fmt::format("Cannot save a run in {}: {} is no folder that you can write to.", given,
                                existing.string()));
    }
    return found;
}

} // namespace

Result<> examineSavedRun(const Options& options) {
    return options.usesSavedRun() ? readSavedRun(options).map([](const auto& /*folder*/) {}) : Result<>();
}

Result<SavedRunUse> beginSavedRun(const Options& options, const std::vector<std::string>& command) {
    const auto found = readSavedRun(options);
    if (!found) {
        return fail(found.error());
    }
    const auto& files = found->files;
    const auto line = join(command, " ");
    const std::uint64_t limit = options.saveMegabytes.value_or(defaultSaveMegabytes);
    SavedRunUse use{{{runs::folderVariable, files.folder},
                     {runs::passesVariable, std::to_string(files.passes)},
                     {runs::limitVariable, std::to_string(limit << 20U)}}};
    if (options.against) {
        use.environment[runs::toleranceVariable] =
            std::to_string(std::bit_cast<std::uint64_t>(options.tolerance.value_or(0)));
    } else if (files.passes > 0) {
        use.notices.push_back(
            fmt::format("{} holds a run already, so this one only learns what varies by itself. To replace "
                        "that run, remove the folder.",
                        options.saveRun.value_or("")));
    } else {
        std::error_code ignored;
        std::filesystem::create_directories(files.folder, ignored);
        const nlohmann::json manifest = {
            {"format", savedRunFormat}, {"version", runs::formatVersion}, {"command", line}};
        const auto text = manifest.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
        if (!(std::ofstream(manifestIn(files.folder)) << text << std::flush)) {
            return fail(fmt::format("Cannot write {}: {}.", manifestIn(files.folder), std::strerror(errno)));
        }
    }
    if (files.passes > 0 && found->command != line) {
        use.notices.push_back(
            fmt::format("The saved run was `{}`, and this one is `{}`.", found->command, line));
    }
    return use;
}

} // namespace rankdbg::session
