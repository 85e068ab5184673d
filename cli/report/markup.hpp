// HTML, SVG and XML. Every string that enters is escaped, so text from a program stays text.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rankdbg::cli::report {

class Markup {
public:
    Markup() = default;
    Markup(const std::string& text);
    Markup(const char* text) : Markup(std::string(text)) {}
    // For our own markup alone.
    static Markup trusted(std::string_view markup);

    Markup& operator+=(const Markup& other) {
        markup_ += other.markup_;
        return *this;
    }
    friend Markup operator+(Markup left, const Markup& right) { return std::move(left += right); }
    [[nodiscard]] bool empty() const { return markup_.empty(); }
    [[nodiscard]] const std::string& str() const { return markup_; }

private:
    std::string markup_;
};

struct Attribute {
    Attribute(const char* name, const std::string& text) : name(name), value(text) {}
    Attribute(const char* name, double number);
    const char* name;
    Markup value;
};

// The name may end in classes, as in "td.ranks.failed".
Markup tag(std::string_view name, const Markup& content = {});
Markup tagWith(std::string_view name, const std::vector<Attribute>& attributes, const Markup& content = {});

} // namespace rankdbg::cli::report
