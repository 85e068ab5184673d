#include "cli/script/script.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::cli::script {

namespace fs = std::filesystem;

Script& Reader::current() {
    return blocks_.empty()            ? script_
           : blocks_.back().otherwise ? *blocks_.back().otherwise
                                      : blocks_.back().body;
}

void Reader::feed(std::string_view line, const std::optional<std::string>& origin) {
    constexpr std::size_t deepest = 100;
    const auto command = commandOf(line);
    if (command.empty()) {
        return;
    }
    const auto parsed = parseStatement(command);
    // A block with a mistake in its first line still has its `end`.
    auto statement = parsed.value_or(Statement{.kind = kindOf(command), .text = command});
    statement.origin = origin;
    const auto complain = [&](const std::string& message) { errors_.push_back(statement.located(message)); };
    if (!parsed) {
        complain(parsed.error().message);
    }
    switch (statement.kind) {
    case Kind::Repeat:
    case Kind::While:
    case Kind::If:
    case Kind::Commands:
        if (blocks_.size() == deepest) {
            return complain("The blocks are nested too deeply. Is an `end` missing?");
        }
        return blocks_.push_back(std::move(statement));
    case Kind::Else:
        if (blocks_.empty() || blocks_.back().kind != Kind::If || blocks_.back().otherwise) {
            return complain("This `else` belongs to no `if`.");
        }
        blocks_.back().otherwise.emplace();
        return;
    case Kind::End:
        if (blocks_.empty()) {
            return complain("This `end` closes no `repeat`, `while`, `if` or `commands`.");
        }
        statement = std::move(blocks_.back());
        blocks_.pop_back();
        return current().push_back(std::move(statement));
    case Kind::Source:
        return parsed ? source(std::move(statement)) : void();
    default:
        current().push_back(std::move(statement));
    }
}

void Reader::feedText(std::string text, const std::optional<std::string>& file) {
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    int number = 0;
    for (const auto line : split(text, '\n')) {
        const auto origin = file ? std::optional(fmt::format("{}:{}", *file, ++number)) : std::nullopt;
        for (const auto part : split(line, '\r')) {
            feed(part, origin);
        }
    }
}

// A block ends in the file that began it.
void Reader::feedFile(const std::string& path, const Statement& asking) {
    std::error_code ignored;
    const bool again =
        std::ranges::any_of(files_, [&](const auto& outer) { return fs::equivalent(outer, path, ignored); });
    auto text =
        again ? fail(path + " is being read already, and would be read for ever.") : io::readFile(path);
    if (text && text->find('\0') != std::string::npos) {
        const bool wide = text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF");
        text = fail(path + (wide ? " is in UTF-16." : " is not a text file.") + " Save it as text in UTF-8.");
    }
    if (!text) {
        errors_.push_back(asking.located(text.error().message));
        return;
    }
    Reader inner;
    inner.files_ = files_;
    inner.files_.push_back(path);
    inner.feedText(std::move(*text), path);
    for (auto& statement : inner.take(errors_)) {
        current().push_back(std::move(statement));
    }
}

// Beside the script that names it, or else in the working folder.
void Reader::source(Statement statement) {
    fs::path path = statement.argument;
    if (statement.argument.starts_with("~/")) {
        path = io::environmentVariable("HOME").value_or("~") + statement.argument.substr(1);
    }
    std::error_code ignored;
    if (const auto beside = files_.empty() ? path : fs::path(files_.back()).parent_path() / path;
        fs::exists(beside, ignored)) {
        path = beside;
    }
    blocks_.push_back(statement);
    feedFile(path, statement);
    statement = std::move(blocks_.back());
    blocks_.pop_back();
    current().push_back(std::move(statement));
}

Script Reader::take(std::vector<std::string>& errors) {
    while (open()) {
        errors_.push_back(blocks_.back().located(fmt::format("`{}` has no `end`.", blocks_.back().text)));
        feed("end");
    }
    errors.insert(errors.end(), errors_.begin(), errors_.end());
    errors_.clear();
    return std::exchange(script_, {});
}

Result<Script> Reader::take() {
    std::vector<std::string> errors;
    auto script = take(errors);
    return errors.empty() ? Result<Script>(std::move(script)) : fail(join(errors, "\n"));
}

} // namespace rankdbg::cli::script
