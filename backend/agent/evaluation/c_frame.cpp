#include "agent/evaluation/c_frame.hpp"

#include "agent/evaluation/fiber.hpp"
#include "base/text.hpp"
#include "syntax/analysis.hpp"
#include "syntax/lexer.hpp"
#include "values/packing.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <ranges>

namespace rankdbg::agent {
namespace {

using syntax::TokenKind;
using values::Category;
using values::Value;

// NumPy's letter for a type as `ptype` writes it.
std::optional<char> letterOf(std::string_view type) {
    for (const std::string_view qualifier : {"const ", "volatile "}) {
        type.remove_prefix(type.starts_with(qualifier) ? qualifier.size() : 0);
    }
    type.remove_suffix(type.ends_with(" &") ? 2 : 0);
    if (type.starts_with("complex ") || type.starts_with("struct std::complex<") ||
        type.starts_with("class std::complex<")) {
        return type.ends_with('*') ? std::nullopt : std::optional('c');
    }
    if (type == "float" || type == "double" || type == "long double") {
        return 'f';
    }
    if (type == "bool" || type == "_Bool") {
        return 'b';
    }
    const auto words = split(type, ' ');
    const bool integer = !words.empty() && std::ranges::all_of(words, [](std::string_view word) {
        return word == "unsigned" || word == "signed" || word == "long" || word == "short" || word == "int" ||
               word == "char" || word == "int64_t" || word == "int32_t";
    });
    return integer ? std::optional(type.find("unsigned") != std::string_view::npos ? 'u' : 'i')
                   : std::nullopt;
}

// `replace` gives the text for a $name, and is told whether an = follows. In C, == would compare the
// addresses of two strings, so `$host == "name"` is decided here.
std::string replaceDollars(std::string_view text, const std::string& host,
                           const std::function<std::string(const std::string&, bool)>& replace) {
    const auto tokens = syntax::tokensOf(text, syntax::Language::C);
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at].kind != TokenKind::Dollar) {
            continue;
        }
        result += text.substr(done, tokens[at].begin - done);
        const auto& next = tokens[at + 1];
        if (tokens[at].text == "host" && (next.is("==") || next.is("!=")) &&
            tokens[at + 2].kind == TokenKind::String) {
            at += 2;
            result += (tokens[at].text.substr(1, tokens[at].text.size() - 2) == host) == next.is("==")
                          ? "(1==1)"
                          : "(1==0)";
        } else {
            result += replace(tokens[at].text, next.is("="));
        }
        done = tokens[at].end;
    }
    return result + std::string(text.substr(done));
}

std::string realInC(const Value& value) {
    const auto text = values::realText(value.bytes().data(), value.element.kind);
    const auto* type = value.element.kind == 4 ? "float" : value.element.kind == 8 ? "double" : "long double";
    const auto number =
        text.find("nan") != std::string::npos ? "(0.0/0.0)"
        : text.ends_with("inf")
            ? fmt::format("({}1.0/0.0)", text[0] == '-' ? "-" : "")
            : fmt::format("{}{}{}", text, text.find_first_of(".e") == std::string::npos ? ".0" : "",
                          value.element.kind > 8 ? "L" : "");
    return fmt::format("(({}){})", type, number);
}

} // namespace

std::string literalInC(const Value& value) {
    if (value.isArray() || value.is(Category::Record) || value.is(Category::Complex)) {
        symbols::invalid(
            "Only a number or a string can go into an expression of C or C++ from Fortran or another rank.");
    }
    const auto bytes = value.bytes();
    if (value.is(Category::Character)) {
        std::string text = "\"";
        for (const char c : bytes) {
            text += isNameChar(c) || c == '.' || c == '-'
                        ? std::string(1, c)
                        : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        }
        return text + '"';
    }
    if (value.is(Category::Real)) {
        return realInC(value);
    }
    const auto number = values::decimal(value.element.load(bytes.data()));
    return value.is(Category::Pointer) ? fmt::format("((void*){})", number)
                                       : fmt::format("({}{}{})", number, value.element.isUnsigned ? "u" : "",
                                                     value.element.size > 4 ? "l" : "");
}

std::string withFacts(std::string_view text, const RankFacts& facts) {
    const UserVariables variables(facts);
    return replaceDollars(text, facts.host, [&](const std::string& name, bool /*assigned*/) {
        const auto kept =
            name == "rank" || name == "size" || name == "host" ? variables.find(name) : std::nullopt;
        return kept ? literalInC(std::get<Value>(*kept)) : '$' + name;
    });
}

std::string CFrame::substituted(std::string_view text, const BorrowedValues& borrowed) {
    std::string whole(text);
    const auto borrowings = syntax::borrowingsIn(text);
    for (const auto& one : std::views::reverse(borrowings)) {
        if (!borrowed.contains(one.begin)) {
            symbols::invalid("@RANK(EXPR) works in print, assert, display and `group NAME if`.");
        }
        whole.replace(one.begin, one.end - one.begin, literalInC(values::unpacked(borrowed.at(one.begin))));
    }
    std::vector<std::string> assigned;
    whole = replaceDollars(whole, variables_.facts().host, [&](const std::string& name, bool assigns) {
        auto own = textFor(name, assigns);
        if (assigns && own != '$' + name) {
            assigned.push_back(name);
        }
        return own;
    });
    for (const auto& name : assigned) { // not before, as `$n = $n + 1` reads the old one
        variables_.keepInGdb(name);
    }
    return whole;
}

std::string CFrame::textFor(const std::string& name, bool assigned) {
    if (assigned) {
        UserVariables::requireSettable(name);
        return variables_.find(name) || !gdbHas(name) ? variables_.nameInGdb(name) : '$' + name;
    }
    const auto kept = variables_.find(name);
    const auto* value = kept ? std::get_if<Value>(&*kept) : nullptr;
    return !kept ? '$' + name : value != nullptr ? literalInC(*value) : std::get<std::string>(*kept);
}

bool CFrame::gdbHas(const std::string& name) {
    return probe("$_isvoid($" + name + ')') == "0";
}

Result<std::string> CFrame::probe(const std::string& text) {
    gdb_.expressions.allowCalls(false);
    return waitFor(gdb_.expressions.evaluate(context_, text));
}

Result<std::string> CFrame::typeOf(const std::string& text, bool unrolled) {
    return waitFor(gdb_.expressions.typeOf(context_, text, unrolled));
}

std::optional<values::Element> CFrame::numberType(const std::string& text) {
    const auto letter = letterOf(typeOf(text, true).value_or(""));
    return letter ? values::Element::ofDtype(*letter + probe("sizeof(" + text + ')').value_or(""))
                  : std::nullopt;
}

Value CFrame::scalar(const std::string& text) {
    gdb_.expressions.allowCalls(false);
    const auto said = obtain(gdb_.expressions.evaluate(context_, text, mi::Language::C));
    if (said == "void") {
        symbols::unavailable(fmt::format("{0} has no value. `set {0} = 1` gives it one.", text));
    }
    const auto type = numberType(text);
    const auto address = said.find("0x");
    if (type && type->is(Category::Real)) {
        std::string bytes(static_cast<std::size_t>(type->size), '\0');
        values::parseReal(said, type->kind, bytes.data());
        return Value::ofBytes(*type, std::move(bytes));
    }
    if (said == "true" || said == "false") {
        return Value::logical(said == "true");
    }
    if (const auto number = parseNumber(splitWord(said).first); number && address == std::string::npos) {
        return Value::integer(static_cast<values::Int>(*number), type ? std::max(type->kind, 4) : 4);
    }
    if (address == std::string::npos || said.starts_with('{') || said.starts_with('"')) {
        symbols::invalid("Only a number, a pointer or an array of numbers can be taken from C or C++.");
    }
    return Value::integer(std::strtoull(said.c_str() + address, nullptr, 16), 8);
}

symbols::Address CFrame::addressOf(const std::string& text) {
    gdb_.expressions.allowCalls(false);
    return std::strtoull(
        obtain(gdb_.expressions.evaluate(context_, "(unsigned long long) &(" + text + ')')).c_str(), nullptr,
        0);
}

} // namespace rankdbg::agent
