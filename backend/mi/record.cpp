#include "mi/record.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::mi {
namespace {

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) {}

    // Reads items up to `close`, or to the end of the line if that is '\0'.
    bool items(Value& parent, char close, int depth) {
        constexpr int deepest = 64;
        while (!rest_.empty() && rest_.front() != close) {
            take(',');
            if (depth > deepest || !item(parent.items.emplace_back(), depth)) {
                return false;
            }
        }
        return close == '\0' ? rest_.empty() : take(close);
    }

    bool string(std::string& text) {
        if (!take('"')) {
            return false;
        }
        for (auto stop = rest_.find_first_of("\"\\"); stop != std::string_view::npos;
             stop = rest_.find_first_of("\"\\")) {
            text += rest_.substr(0, stop);
            const bool closed = rest_[stop] == '"';
            rest_.remove_prefix(stop + 1);
            if (closed || rest_.empty()) {
                return closed;
            }
            text += escape();
        }
        return false;
    }

private:
    bool take(char c) {
        const bool there = rest_.starts_with(c);
        rest_.remove_prefix(there ? 1 : 0);
        return there;
    }

    // The name is optional anywhere: script={"a","b"} breaks MI's own grammar.
    bool item(Value& value, int depth) {
        const auto stop = rest_.find_first_of("=\"{[");
        if (stop != std::string_view::npos && rest_[stop] == '=') {
            value.name = rest_.substr(0, stop);
            rest_.remove_prefix(stop + 1);
        }
        if (take('{')) {
            return items(value, '}', depth + 1);
        }
        if (take('[')) {
            return items(value, ']', depth + 1);
        }
        return string(value.text);
    }

    char escape() {
        unsigned octal = 0;
        int digits = 0;
        for (; digits < 3 && !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '7'; ++digits) {
            octal = octal * 8 + static_cast<unsigned>(rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        if (digits > 0) {
            return static_cast<char>(octal);
        }
        constexpr std::string_view letters = "ntrbfeav";
        constexpr std::string_view bytes = "\n\t\r\b\f\033\a\v";
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        const auto known = letters.find(letter);
        return known == std::string_view::npos ? letter : bytes[known];
    }

    std::string_view rest_;
};

} // namespace

const Value* Value::find(std::string_view field) const {
    const auto found = std::ranges::find(items, field, &Value::name);
    return found == items.end() ? nullptr : &*found;
}

std::optional<std::string> Value::string(std::string_view field) const {
    const auto* found = find(field);
    return found != nullptr ? std::optional(found->text) : std::nullopt;
}

std::optional<int> Value::number(std::string_view field, int base) const {
    const auto* found = find(field);
    return found != nullptr ? parseInt(found->text, base) : std::nullopt;
}

const std::vector<Value>& Value::list(std::string_view field) const {
    static const std::vector<Value> none;
    const auto* found = find(field);
    return found != nullptr ? found->items : none;
}

std::optional<Record> parseRecord(std::string_view line) {
    line = trim(line);
    const auto digits = line.find_first_not_of("0123456789");
    if (digits == std::string_view::npos) {
        return std::nullopt;
    }
    Record record{.token = parseInt(line.substr(0, digits))};
    const char mark = line[digits];
    line.remove_prefix(digits + 1);
    if (mark == '~' || mark == '&') {
        record.kind = mark == '~' ? Record::Kind::Console : Record::Kind::Log;
        return Parser(line).string(record.body.text) ? std::optional(std::move(record)) : std::nullopt;
    }
    if (mark != '^' && mark != '*' && mark != '=') {
        return std::nullopt;
    }
    record.kind = mark == '^' ? Record::Kind::Result : Record::Kind::Async;
    const auto comma = std::min(line.find(','), line.size());
    record.body.name = line.substr(0, comma);
    return Parser(line.substr(comma)).items(record.body, '\0', 0) ? std::optional(std::move(record))
                                                                  : std::nullopt;
}

} // namespace rankdbg::mi
