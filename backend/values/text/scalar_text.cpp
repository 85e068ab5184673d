#include "values/text/scalar_text.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace rankdbg::values {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

std::string escaped(char32_t code, bool decoded) {
    constexpr std::string_view plain = "\a\b\f\n\r\t\v\\'";
    constexpr std::string_view letters = "abfnrtv\\'";
    constexpr char32_t firstPrintable = 0xa0;
    if (const auto at = code < 0x80 ? plain.find(static_cast<char>(code)) : plain.npos; at != plain.npos) {
        return {'\\', letters[at]};
    }
    if (code < ' ' || (code > '~' && (code < firstPrintable || !decoded))) {
        return fmt::format("\\{:03o}", static_cast<std::uint32_t>(code));
    }
    std::string text;
    Utf8::encode(code, std::back_inserter(text));
    return text;
}

// Takes one character off the front. A byte that is no part of UTF-8 stands for itself.
std::string takeCharacter(std::string_view& bytes, int kind) {
    if (kind == 4) {
        const auto code = loadNumber<std::uint32_t>(bytes.data());
        bytes.remove_prefix(4);
        return escaped(code, boost::locale::utf::is_valid_codepoint(code));
    }
    const auto* next = bytes.begin();
    const auto code = Utf8::decode(next, bytes.end());
    const bool valid = boost::locale::utf::is_valid_codepoint(code);
    auto text = escaped(valid ? code : static_cast<unsigned char>(bytes.front()), valid);
    bytes.remove_prefix(valid ? static_cast<std::size_t>(next - bytes.begin()) : 1);
    return text;
}

std::string formatted(const Element& type, const char* bytes, char format) {
    const auto size = static_cast<std::size_t>(type.is(Category::Real) ? type.kind : type.size);
    Bits bits = 0;
    std::memcpy(&bits, bytes, size);
    const auto spare = 8 * (sizeof bits - size);
    const Int number = static_cast<Int>(bits << spare) >> spare;
    switch (format) {
    case 'd':
        return decimal(number);
    case 'u':
        return fmt::format("{}", bits);
    case 'o':
        return fmt::format("{:#o}", bits);
    case 't':
        return fmt::format("{:b}", bits);
    case 'z':
        return fmt::format("0x{:0{}x}", bits, 2 * size);
    case 'c':
        return fmt::format("{} '{}'", decimal(Element::of(Category::Integer, 1).load(bytes)),
                           escaped(static_cast<unsigned char>(bits), false));
    default:
        return fmt::format("{:#x}", bits);
    }
}

} // namespace

std::string numberText(const Element& type, const char* bytes, std::optional<char> format) {
    if (type.is(Category::Complex)) {
        const auto half = Element::of(Category::Real, type.kind);
        return fmt::format("({},{})", numberText(half, bytes, format),
                           numberText(half, bytes + half.size, format));
    }
    if (format && format != 's' && format != 'f') {
        return formatted(type, bytes, *format);
    }
    if (type.is(Category::Real)) {
        return realText(bytes, type.kind);
    }
    if (type.is(Category::Logical) && format != 'f') {
        return type.load(bytes) != 0 ? ".TRUE." : ".FALSE.";
    }
    return type.is(Category::Integer) || type.is(Category::Logical) ? decimal(type.load(bytes))
                                                                    : formatted(type, bytes, 'x');
}

Quoted quoted(std::string_view bytes, int kind, std::size_t most) {
    std::vector<std::string> parts;
    bool open = false; // the last part is in quotes that can take more
    for (std::size_t shown = 0; !bytes.empty() && shown < most;) {
        const auto before = bytes;
        const auto character = takeCharacter(bytes, kind);
        const auto unit = before.substr(0, before.size() - bytes.size());
        std::size_t run = 1;
        for (; bytes.starts_with(unit); bytes.remove_prefix(unit.size())) {
            ++run;
        }
        shown += run;
        if (run > longestRunSpelled) {
            parts.push_back(fmt::format("'{}' <repeats {} times>", character, run));
        } else if (!open) {
            parts.emplace_back("''");
        }
        open = run <= longestRunSpelled;
        for (; open && run > 0; --run) {
            parts.back().insert(parts.back().size() - 1, character);
        }
    }
    return {fmt::format("{}{}{}", kind == 4 ? "4_" : "",
                        parts.empty() ? "''" : fmt::format("{}", fmt::join(parts, ", ")),
                        bytes.empty() ? "" : "..."),
            !bytes.empty()};
}

} // namespace rankdbg::values
