#include "scheduler/description.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/description_keys.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <set>
#include <toml++/toml.h>

namespace rankdbg::launcher {
namespace {

namespace fs = std::filesystem;

constexpr int formatVersion = 1;

// A file in a later folder overrides the same keys from earlier folders.
std::vector<fs::path> descriptionFolders() {
    std::vector<fs::path> folders{io::installedFile("share/rankdbg/schedulers")};
    if (const auto config = io::environmentVariable("XDG_CONFIG_HOME")) {
        folders.push_back(fs::path(*config) / "rankdbg/schedulers");
    } else if (const auto home = io::environmentVariable("HOME")) {
        folders.push_back(fs::path(*home) / ".config/rankdbg/schedulers");
    }
    if (const auto chosen = io::environmentVariable("RANKDBG_SCHEDULER_DIR")) {
        folders.emplace_back(*chosen);
    }
    return folders;
}

Result<> checkPlaceholders(const std::string& text, const Key& key) {
    if (!key.placeholders) {
        return {};
    }
    for (const auto& name : placeholdersIn(text)) {
        if (std::ranges::count(*key.placeholders, name) == 0) {
            return fail(fmt::format("has the unknown placeholder {{{}}}.{} It can use: {}.", name,
                                    suggest(name, *key.placeholders), join(*key.placeholders, ", ")));
        }
    }
    return {};
}

Result<> assign(const toml::node& node, const Key& key, std::string& text) {
    if (!node.is_string()) {
        return fail("must be text in quotes.");
    }
    text = node.as_string()->get();
    return checkPlaceholders(text, key);
}

Result<> assign(const toml::node& node, const Key& /*key*/, bool& flag) {
    if (!node.is_boolean()) {
        return fail("must be true or false, without quotes.");
    }
    flag = node.as_boolean()->get();
    return {};
}

Result<> assign(const toml::node& node, const Key& key, Pattern& pattern) {
    if (auto assigned = assign(node, key, pattern.source); !assigned) {
        return assigned;
    }
    Values samples;
    for (const auto& name : key.placeholders.value_or(Words{})) {
        samples[name] = name;
    }
    if (const auto checked = pattern.with(samples).check(); !checked) {
        return fail(fmt::format("is no extended regular expression: {}.", checked.error().message));
    }
    return {};
}

template <class Element>
Result<> assign(const toml::node& node, const Key& key, std::vector<Element>& list) {
    constexpr bool nested = std::is_same_v<Element, Words>;
    const auto* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_homogeneous(nested ? toml::node_type::array
                                                                             : toml::node_type::string))) {
        return fail(nested ? R"(must be a list of lists of words, such as [["qstat", "-f"]].)"
                           : R"(must be a list of words, such as ["qstat", "-f"].)");
    }
    list.clear();
    for (const auto& element : *array) {
        if (auto assigned = assign(element, key, list.emplace_back()); !assigned) {
            return assigned;
        }
    }
    return {};
}

Error errorAt(const toml::source_region& where, const std::string& message) {
    return {fmt::format("{}:{}: {}", where.path ? *where.path : "", where.begin.line, message)};
}

std::string unknownKey(const std::string& name, const std::vector<Key>& keys) {
    Words known = ruleTables();
    known.insert(known.end(), {"format", "based_on"});
    for (const auto& key : keys) {
        known.insert(known.end(), {key.name, key.name.substr(0, key.name.find('.'))});
    }
    return fmt::format("unknown key \"{}\".{} docs/schedulers.md lists the keys.", name,
                       suggest(name, known));
}

// NOLINTNEXTLINE(misc-no-recursion): tables nest, at most two deep
Result<> applyTable(const toml::table& table, const std::string& path, Description& description) {
    auto keys = keysOfRule(description, path);
    if (keys.empty()) {
        keys = keysOf(description);
    }
    for (const auto& [word, value] : table) {
        const toml::node& node = value;
        const auto name = (path.empty() ? "" : path + ".") + std::string(word.str());
        const auto key = std::ranges::find(keys, name, &Key::name);
        const bool holdsKeys =
            std::ranges::any_of(keys, [&](const Key& each) { return each.name.starts_with(name + "."); }) ||
            std::ranges::count(ruleTables(), name) + std::ranges::count(ruleTables(), path) > 0;
        if (key != keys.end()) {
            const auto assigned =
                std::visit([&](auto* field) { return assign(node, *key, *field); }, key->field);
            if (!assigned) {
                return fail(errorAt(node.source(), fmt::format("\"{}\" {}", name, assigned.error().message)));
            }
        } else if (holdsKeys && node.is_table()) {
            if (auto applied = applyTable(*node.as_table(), name, description); !applied) {
                return applied;
            }
        } else if (holdsKeys) {
            return fail(errorAt(node.source(), fmt::format("\"{0}\" must be a table: [{0}].", name)));
        } else if (name != "format" && name != "based_on") {
            return fail(errorAt(word.source(), unknownKey(name, keys)));
        }
    }
    return {};
}

Result<toml::table> parse(std::string_view text, const std::string& path) {
    try {
        auto table = toml::parse(text, std::string_view(path));
        if (table["format"].value_exact<std::int64_t>() != formatVersion) {
            return fail(fmt::format("{}: this rankdbg reads descriptions that start with the line "
                                    "\"format = {}\". Add it, or use a newer rankdbg for a newer format.",
                                    path, formatVersion));
        }
        return table;
    } catch (const toml::parse_error& error) {
        return fail(errorAt(error.source(),
                            fmt::format("{}. The file must be TOML, in UTF-8.", error.description())));
    }
}

Result<std::vector<toml::table>> layersOf(const std::string& name) {
    std::vector<std::pair<std::string, Result<std::string>>> files;
    for (const auto& builtIn : builtInDescriptions()) {
        if (builtIn.name == name) {
            files.emplace_back("the built-in " + name + ".toml", std::string(builtIn.text));
        }
    }
    for (const auto& folder : descriptionFolders()) {
        std::error_code ignored;
        if (const auto path = folder / (name + ".toml"); fs::exists(path, ignored)) {
            files.emplace_back(path, io::readFile(path));
        }
    }
    std::vector<toml::table> layers;
    for (const auto& [path, text] : files) {
        auto table = text ? parse(*text, path) : fail(text.error());
        if (!table) {
            return fail(table.error());
        }
        layers.push_back(std::move(*table));
    }
    return layers;
}

// NOLINTNEXTLINE(misc-no-recursion): `seen` ends it
Result<> applyLayers(const std::string& name, Words seen, Description& description) {
    const auto names = schedulerNames();
    if (std::ranges::count(names, name) == 0) {
        return fail(fmt::format("There is no scheduler \"{}\".{} The schedulers are: {}.", name,
                                suggest(name, names), join(names, ", ")));
    }
    const auto layers = layersOf(name);
    if (!layers) {
        return fail(layers.error());
    }
    seen.push_back(name);
    for (const auto& layer : *layers) {
        if (const auto* base = layer.get("based_on")) {
            const auto baseName = base->value_or(name);
            if (&layer != layers->data() || std::ranges::count(seen, baseName) > 0) {
                return fail(errorAt(base->source(),
                                    "\"based_on\" must name another scheduler, in the first "
                                    "file of a new one. To adjust a scheduler, leave it out."));
            }
            if (const auto applied = applyLayers(baseName, seen, description); !applied) {
                return fail(errorAt(base->source(), applied.error().message));
            }
        }
        if (auto applied = applyTable(layer, "", description); !applied) {
            return applied;
        }
    }
    return {};
}

bool isSet(const Key& key) {
    return std::visit(Overloaded{[](bool* /*flag*/) { return true; },
                                 [](Pattern* pattern) { return !pattern->source.empty(); },
                                 [](auto* other) { return !other->empty(); }},
                      key.field);
}

} // namespace

Words schedulerNames() {
    std::set<std::string> added;
    for (const auto& folder : descriptionFolders()) {
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(folder, ignored)) {
            if (entry.path().extension() == ".toml" && !entry.path().filename().string().starts_with('.')) {
                added.insert(entry.path().stem());
            }
        }
    }
    Words names;
    for (const auto& builtIn : builtInDescriptions()) {
        added.erase(names.emplace_back(builtIn.name));
    }
    names.insert(names.begin(), added.begin(), added.end());
    return names;
}

Result<Description> loadDescription(const std::string& name) {
    Description description{.name = name};
    if (const auto applied = applyLayers(name, {}, description); !applied) {
        return fail(applied.error());
    }
    for (const auto& key : keysOf(description)) {
        if (key.required && !isSet(key)) {
            return fail(
                fmt::format("{}.toml lacks \"{}\". Add it, or start from another scheduler with a line "
                            "such as: based_on = \"slurm\"",
                            name, key.name));
        }
    }
    return description;
}

} // namespace rankdbg::launcher
