#include "io/process_facts.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rankdbg::io {
namespace {

std::vector<std::string> wordsIn(int pid, std::string_view file) {
    auto text = readFile(fmt::format("/proc/{}/{}", pid, file)).value_or("");
    if (text.ends_with('\0')) {
        text.pop_back();
    }
    const auto words = split(text, '\0');
    return {words.begin(), words.end()};
}

// In each PID namespace, from ours inwards.
std::vector<int> idsOfThread(int pid, int thread) {
    constexpr std::string_view label = "\nNSpid:";
    const auto status = readFile(fmt::format("/proc/{}/task/{}/status", pid, thread)).value_or("");
    std::vector<int> ids;
    if (const auto at = status.find(label); at != std::string::npos) {
        const auto rest = std::string_view(status).substr(at + label.size());
        for (const auto id : split(trim(rest.substr(0, rest.find('\n'))), '\t')) {
            ids.push_back(parseInt(id).value_or(0));
        }
    }
    return ids;
}

} // namespace

bool hasOwnPids(int pid) {
    return idsOfThread(pid, pid).size() > 1;
}

int innerThreadId(int pid, int outer) {
    const auto ids = idsOfThread(pid, outer);
    return ids.empty() ? outer : ids.back();
}

int outerThreadId(int pid, int inner) {
    std::error_code error;
    for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", pid), error), end;
         !error && task != end; task.increment(error)) {
        if (const int outer = parseInt(task->path().filename().string()).value_or(0);
            innerThreadId(pid, outer) == inner) {
            return outer;
        }
    }
    return 0;
}

bool isOurs(int pid) {
    struct stat facts {};
    return ::stat(fmt::format("/proc/{}", pid).c_str(), &facts) == 0 && facts.st_uid == ::geteuid();
}

std::vector<std::string> statFieldsIn(const std::string& folder) {
    const auto text = readFile(folder + "/stat").value_or("");
    // The name may hold any character.
    const auto fields = split(trim(std::string_view(text).substr(text.rfind(')') + 1)), ' ');
    return {fields.begin(), fields.end()};
}

std::vector<std::string> commandLineOf(int pid) {
    return wordsIn(pid, "cmdline");
}

Settings environmentOf(int pid) {
    Settings environment;
    for (const auto& entry : wordsIn(pid, "environ")) {
        if (const auto equals = entry.find('='); equals != std::string::npos) {
            environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
        }
    }
    return environment;
}

std::vector<Region> regionsOf(int pid) {
    std::vector<Region> regions;
    const auto text = readFile(fmt::format("/proc/{}/maps", pid)).value_or("");
    for (const auto line : split(text, '\n')) {
        if (line.empty()) {
            continue;
        }
        char* dash = nullptr;
        const auto from = std::strtoull(line.data(), &dash, 16);
        const auto [rights, numbers] = splitWord(splitWord(line).second);
        const auto name = splitWord(splitWord(splitWord(numbers).second).second).second;
        regions.push_back(
            {from, std::strtoull(dash + 1, nullptr, 16), std::string(rights), std::string(name)});
    }
    return regions;
}

Settings limitsOf(int pid) {
    constexpr std::string_view lead = "Max ";
    constexpr std::size_t nameWidth = 25;
    Settings limits;
    const auto text = readFile(fmt::format("/proc/{}/limits", pid)).value_or("");
    for (const auto line : split(text, '\n')) {
        if (!line.starts_with(lead) || line.size() <= nameWidth) {
            continue;
        }
        const auto [soft, rest] = splitWord(line.substr(nameWidth));
        const auto [hard, unit] = splitWord(rest);
        auto value =
            soft == "unlimited" || unit.empty() ? std::string(soft) : fmt::format("{} {}", soft, unit);
        value += hard == soft ? "" : fmt::format(" (hard limit {})", hard);
        limits.emplace(trim(line.substr(lead.size(), nameWidth - lead.size())), std::move(value));
    }
    return limits;
}

} // namespace rankdbg::io
