#include "cli/options/option_set.hpp"

#include "base/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace rankdbg::cli {
namespace {

OptionSet::Given splitOption(const std::string& word) {
    if (word == "-ex" || word == "-batch" || word == "-np") { // as GDB and mpirun spell them
        return {word == "-np" ? "-n" : '-' + word};
    }
    if (const auto equals = word.find('='); word.starts_with("--") && equals != std::string::npos) {
        return {word.substr(0, equals), word.substr(equals + 1)};
    }
    if (word.size() > 2 && word[1] != '-' && isDigit(word[2])) {
        return {word.substr(0, 2), word.substr(2)};
    }
    return {word};
}

} // namespace

OptionSet::OptionSet() : app_(std::make_unique<CLI::App>()) {
    app_->set_help_flag();
}

OptionSet::~OptionSet() = default;

void OptionSet::option(const std::string& names, const std::string& valueName, const std::string& help,
                       Setter setter) {
    setters_[app_->add_option(names, help)->type_name(valueName)->group(heading_)] = std::move(setter);
}

void OptionSet::flag(const std::string& names, const std::string& help, std::function<void()> action) {
    const auto* flag = app_->add_flag(names, help)->group(heading_);
    setters_[flag] = [action = std::move(action)](const std::string&) {
        action();
        return Result<>();
    };
}

Result<> OptionSet::take(std::vector<std::string>& words, Taken& taken) const {
    auto next = words.begin();
    while (!taken.closed && next != words.end() && next->starts_with('-')) {
        const std::string& word = *next++;
        taken.closed = word == "--";
        if (taken.closed) {
            break;
        }
        auto given = splitOption(word);
        const auto* option = app_->get_option_no_throw(given.name);
        if (option == nullptr) {
            return fail(unknown(word));
        }
        const bool takesValue = option->get_expected_max() > 0;
        if (takesValue && !given.value && next != words.end()) {
            given.value = *next++;
        }
        if (takesValue != given.value.has_value()) {
            return fail(takesValue ? fmt::format("{} needs a value: {}.", given.name, option->get_type_name())
                                   : given.name + " takes no value.");
        }
        taken.options.push_back(std::move(given));
    }
    words.erase(words.begin(), next);
    return {};
}

Result<> OptionSet::apply(const Taken& taken) const {
    for (const auto& [name, value] : taken.options) {
        if (const auto set = setters_.at(app_->get_option(name))(value.value_or("")); !set) {
            return fail(name + ": " + set.error().message);
        }
    }
    return {};
}

std::vector<std::string> OptionSet::longNames(bool flags) const {
    std::vector<std::string> names;
    for (const auto* option : app_->get_options()) {
        if ((option->get_expected_max() == 0) == flags) {
            names.push_back(option->get_lnames().front());
        }
    }
    return names;
}

std::string OptionSet::longName(const std::string& name) const {
    return app_->get_option(name)->get_lnames().front();
}

std::string OptionSet::help() const {
    CLI::Formatter formatter;
    formatter.column_width(28);
    return formatter.make_groups(app_.get(), CLI::AppFormatMode::Normal);
}

std::string OptionSet::unknown(const std::string& word) const {
    std::vector<std::string> names;
    for (const auto* option : app_->get_options()) {
        names.push_back("--" + option->get_lnames().front());
    }
    return fmt::format("Unknown option {}.{} A launcher's options go after its name: rankdbg mpirun ...",
                       word, suggest(word.substr(0, word.find('=')), names));
}

} // namespace rankdbg::cli
