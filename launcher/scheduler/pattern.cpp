#include "scheduler/pattern.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <regex.h>

namespace rankdbg::launcher {
namespace {

class Compiled {
public:
    explicit Compiled(const std::string& source)
        : error_(::regcomp(&regex_, source.c_str(), REG_EXTENDED | REG_NEWLINE)) {}
    Compiled(const Compiled&) = delete;
    Compiled& operator=(const Compiled&) = delete;
    ~Compiled() {
        if (error_ == 0) {
            ::regfree(&regex_);
        }
    }

    [[nodiscard]] Result<> check() const {
        if (error_ == 0) {
            return {};
        }
        std::array<char, 200> message{};
        ::regerror(error_, &regex_, message.data(), message.size());
        return fail(message.data());
    }

    [[nodiscard]] Words captures(const std::string& text, std::size_t most) const {
        Words found;
        std::vector<regmatch_t> groups(error_ == 0 ? regex_.re_nsub + 1 : 0);
        for (std::size_t start = 0; error_ == 0 && start <= text.size() && found.size() < most;) {
            const int flags = start == 0 || text[start - 1] == '\n' ? 0 : REG_NOTBOL;
            if (::regexec(&regex_, &text[start], groups.size(), groups.data(), flags) != 0) {
                break;
            }
            const auto last = *std::find_if(groups.rbegin(), groups.rend(),
                                            [](const regmatch_t& group) { return group.rm_so >= 0; });
            found.emplace_back(
                trim(std::string_view(text).substr(start + last.rm_so, last.rm_eo - last.rm_so)));
            start += std::max(groups[0].rm_eo, 1);
        }
        return found;
    }

private:
    regex_t regex_{};
    int error_;
};

// The name of the placeholder that opens at this position, if one does.
std::optional<std::string> placeholderAt(const std::string& text, std::size_t position) {
    if (text[position] != '{') {
        return std::nullopt;
    }
    const auto end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", position + 1);
    if (end == std::string::npos || end == position + 1 || text[end] != '}') {
        return std::nullopt;
    }
    return text.substr(position + 1, end - position - 1);
}

} // namespace

Result<> Pattern::check() const {
    return Compiled(source).check();
}

bool Pattern::matches(const std::string& text) const {
    return first(text).has_value();
}

std::optional<std::string> Pattern::first(const std::string& text) const {
    const auto found = source.empty() ? Words{} : Compiled(source).captures(text, 1);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

Words Pattern::all(const std::string& text) const {
    return source.empty() ? Words{} : Compiled(source).captures(text, text.size() + 1);
}

Pattern Pattern::with(const Values& values) const {
    Values escaped;
    for (const auto& [name, value] : values) {
        auto& text = escaped[name];
        for (const char c : value) {
            if (std::string_view("\\^$.|?*+()[{").find(c) != std::string_view::npos) {
                text += '\\';
            }
            text += c;
        }
    }
    return {expand(source, escaped)};
}

Words placeholdersIn(const std::string& text) {
    Words names;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (const auto name = placeholderAt(text, i)) {
            names.push_back(*name);
        }
    }
    return names;
}

std::string expand(const std::string& text, const Values& values) {
    std::string expanded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (const auto name = placeholderAt(text, i); name && values.contains(*name)) {
            expanded += values.at(*name);
            i += name->size() + 1;
        } else {
            expanded += text[i];
        }
    }
    return expanded;
}

Words expand(const Words& words, const Values& values) {
    Words expanded;
    expanded.reserve(words.size());
    for (const auto& word : words) {
        expanded.push_back(expand(word, values));
    }
    return expanded;
}

} // namespace rankdbg::launcher
