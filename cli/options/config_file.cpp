#include "cli/options/config_file.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <sstream>
#include <toml++/toml.h>

namespace rankdbg::cli {
namespace {

using Words = std::vector<std::string>;
constexpr int formatVersion = 1;

Result<Words> wordsOf(const toml::node& node, bool mayBeList = true) {
    if (const auto* text = node.as_string()) {
        return Words{text->get()};
    }
    if (const auto* whole = node.as_integer()) {
        return Words{std::to_string(whole->get())};
    }
    if (const auto* real = node.as_floating_point()) {
        return Words{fmt::format("{}", real->get())};
    }
    if (const auto* time = node.as_time()) { // time = 01:30:00, without quotes
        return Words{fmt::format("{}:{:02}:{:02}", time->get().hour, time->get().minute, time->get().second)};
    }
    if (!node.is_array() || !mayBeList) {
        return fail("it must be text, a number or a list of them.");
    }
    Words words;
    for (const auto& element : *node.as_array()) {
        auto one = wordsOf(element, false);
        if (!one) {
            return one;
        }
        words.push_back(one->front());
    }
    return words;
}

Result<> addSetting(Config& config, const std::string& key, const toml::node& node, Words known,
                    const Words& flags) {
    if (key == "version" && (!node.is_integer() || node.value<int>() < 1)) {
        return fail(
            fmt::format("it is the format's number, without quotes. Write version = {}.", formatVersion));
    }
    if (key == "version") {
        return node.value<int>() == formatVersion
                   ? Result<>()
                   : fail(fmt::format("this rankdbg reads version {}. Use a newer one.", formatVersion));
    }
    if (key == "gui" && node.is_table()) { // which machine the window runs the session on
        std::ranges::for_each(*node.as_table(), [&](const auto& entry) {
            config.forGui.emplace_back(entry.first.str(), entry.second.value_or(std::string()));
        });
        return {};
    }
    if (std::ranges::find(flags, key) != flags.end()) {
        if (node.value_exact<bool>() == true) {
            config.options.push_back("--" + key);
        }
        return node.is_boolean() ? Result<>() : fail("it must be true or false.");
    }
    std::erase(known, "config");
    known.insert(known.end(), flags.begin(), flags.end());
    known.emplace_back("command");
    if (std::ranges::find(known, key) == known.end()) {
        return fail("there is no such option." + suggest(key, known));
    }
    if (key == "command" && !node.is_array()) {
        return fail(R"(it must be a list of words, such as ["./solver", "in.nml"].)");
    }
    return wordsOf(node).map([&](const Words& words) {
        for (const auto& word : words) {
            (key == "command" ? config.command : config.options)
                .push_back(key == "command" ? word : fmt::format("--{}={}", key, word));
        }
    });
}

} // namespace

Result<Config> readConfig(const std::string& path, const Words& valueOptions, const Words& flags) {
    const auto text = io::readFile(path);
    if (!text) {
        return fail(text.error());
    }
    if (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF")) {
        return fail(path + " is in UTF-16. Save it as text in UTF-8.");
    }
    try {
        Config config;
        for (const auto& [key, node] : toml::parse(*text, path)) {
            if (const auto added = addSetting(config, std::string(key.str()), node, valueOptions, flags);
                !added) {
                return fail(fmt::format("{}:{}: {}: {}", path, key.source().begin.line, key.str(),
                                        added.error().message));
            }
        }
        return config;
    } catch (const toml::parse_error& error) {
        return fail(fmt::format("{}:{}: {}. The file must be TOML, in UTF-8.", path,
                                error.source().begin.line, error.description()));
    }
}

std::string configText(const Settings& options, const Words& command) {
    toml::table file{{"version", formatVersion}};
    toml::table forGui;
    for (const auto& [name, value] : options) {
        const auto count = std::ranges::count(options, name, &Settings::value_type::first);
        auto& table = name.starts_with("remote") ? forGui : file;
        if (!value) {
            table.insert(name, true);
        } else if (count > 1) {
            table.insert(name, toml::array()).first->second.as_array()->push_back(*value);
        } else if (const auto number = parseInt(*value);
                   number && std::to_string(*number) == *value && &table == &file) {
            table.insert(name, *number);
        } else {
            table.insert(name, *value);
        }
    }
    for (const auto& word : command) {
        file.insert("command", toml::array()).first->second.as_array()->push_back(word);
    }
    if (!forGui.empty()) {
        file.insert("gui", std::move(forGui));
    }
    std::ostringstream text;
    text << file << '\n';
    return text.str();
}

} // namespace rankdbg::cli
