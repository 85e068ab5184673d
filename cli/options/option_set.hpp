// Options that stand before a launch line. CLI11 holds their names and writes the help, but its own parser
// would look for them inside the launch line too.
#pragma once

#include "base/result.hpp"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming): the library's name
class App;
class Option;
} // namespace CLI

namespace rankdbg::cli {

class OptionSet {
public:
    using Setter = std::function<Result<>(const std::string&)>;

    struct Given {
        std::string name;
        std::optional<std::string> value;
    };
    struct Taken {
        std::vector<Given> options;
        bool closed = false; // by `--`
    };

    OptionSet();
    ~OptionSet();

    void heading(std::string text) { heading_ = std::move(text); }
    void option(const std::string& names, const std::string& valueName, const std::string& help,
                Setter setter);
    void flag(const std::string& names, const std::string& help, std::function<void()> action);

    // Moves the leading options out of the words.
    Result<> take(std::vector<std::string>& words, Taken& taken) const;
    [[nodiscard]] Result<> apply(const Taken& taken) const;

    [[nodiscard]] std::vector<std::string> longNames(bool flags) const;
    // "ntasks" for "-n". The option must exist.
    [[nodiscard]] std::string longName(const std::string& name) const;
    [[nodiscard]] std::string help() const;

private:
    [[nodiscard]] std::string unknown(const std::string& word) const;

    std::unique_ptr<CLI::App> app_;
    std::map<const CLI::Option*, Setter> setters_;
    std::string heading_;
};

} // namespace rankdbg::cli
