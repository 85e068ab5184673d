#include "cli/report/markup.hpp"

#include "cli/terminal/console.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

// Well-formed in length, but no character of XML: a surrogate, U+FFFE, U+FFFF, or beyond U+10FFFF.
std::size_t forbiddenLength(std::string_view text) {
    const auto byte = [&](std::size_t at) {
        return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
    };
    if ((byte(0) == 0xED && byte(1) >= 0xA0) || (byte(0) == 0xEF && byte(1) == 0xBF && byte(2) >= 0xBE)) {
        return 3;
    }
    return byte(0) == 0xF4 && byte(1) >= 0x90 ? 4 : 0;
}

} // namespace

Markup::Markup(const std::string& text) {
    const auto visible = inert(text);
    for (std::size_t at = 0; at < visible.size(); ++at) {
        const char c = visible[at];
        if (const auto length = forbiddenLength(std::string_view(visible).substr(at)); length > 0) {
            markup_ += "\uFFFD";
            at += length - 1;
        } else if (c == '<' || c == '>' || c == '&' || c == '"') {
            markup_ += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;";
        } else {
            markup_ += c;
        }
    }
}

Markup Markup::trusted(std::string_view markup) {
    Markup made;
    made.markup_ = markup;
    return made;
}

Attribute::Attribute(const char* name, double number) : name(name), value(fmt::format("{:.7g}", number)) {}

Markup tag(std::string_view name, const Markup& content) {
    return tagWith(name, {}, content);
}

Markup tagWith(std::string_view name, const std::vector<Attribute>& attributes, const Markup& content) {
    const auto element = name.substr(0, name.find('.'));
    auto open = '<' + std::string(element);
    if (element.size() < name.size()) {
        std::string classes(name.substr(element.size() + 1));
        std::ranges::replace(classes, '.', ' ');
        open += fmt::format(" class=\"{}\"", classes);
    }
    for (const auto& attribute : attributes) {
        open += fmt::format(" {}=\"{}\"", attribute.name, attribute.value.str());
    }
    return Markup::trusted(fmt::format("{}>{}</{}>", open, content.str(), element));
}

} // namespace rankdbg::cli::report
