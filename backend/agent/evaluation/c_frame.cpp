#include "agent/evaluation/c_frame.hpp"

#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fiber.hpp"
#include "agent/evaluation/gdb_expression.hpp"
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

enum class Use { Read, Overwritten, Updated };

// By where each $name that is changed starts. In `*$p = 1` it is only read.
void collectUses(const syntax::Expression& node, std::map<std::size_t, Use>& uses) {
    using syntax::Node;
    const bool counts = node.text == "++" || node.text == "--";
    if ((node.node == Node::Assign || (counts && !node.operands.empty())) &&
        node.operands[0].node == Node::Dollar) {
        uses[node.operands[0].begin] = node.text == "=" ? Use::Overwritten : Use::Updated;
    }
    for (const auto& operand : node.operands) {
        collectUses(operand, uses);
    }
}

// `replace` gives the text for a $name. In C, == would compare the
// addresses of two strings, so `$host == "name"` is decided here.
std::string replaceDollars(std::string_view text, const std::string& host,
                           const std::function<std::string(const std::string&, Use)>& replace) {
    const auto tokens = syntax::tokensOf(text, syntax::Language::C);
    std::map<std::size_t, Use> uses;
    if (const auto tree = syntax::parseC(text)) {
        collectUses(*tree, uses);
    } else if (tokens.size() > 1 && tokens[1].is("=")) { // GDB reads more than the parser does
        uses[tokens[0].begin] = Use::Overwritten;
    }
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
            result += replace(tokens[at].text, uses[tokens[at].begin]);
        }
        done = tokens[at].end;
    }
    return result + std::string(text.substr(done));
}

} // namespace

std::string withFacts(std::string_view text, const RankFacts& facts) {
    const UserVariables variables(facts);
    return replaceDollars(text, facts.host, [&](const std::string& name, Use /*use*/) {
        const auto kept = UserVariables::isFact(name) ? variables.find(name) : std::nullopt;
        return kept ? literalInC(std::get<Value>(*kept)) : '$' + name;
    });
}

Value CFrame::borrowed(std::size_t position) const {
    if (!borrowed_.contains(position)) {
        symbols::invalid("@RANK(EXPR) works in print, assert, display and `group NAME if`.");
    }
    return values::unpacked(borrowed_.at(position));
}

std::string CFrame::substituted(std::string_view text) {
    std::string whole(text);
    const auto borrowings = syntax::borrowingsIn(text);
    for (const auto& one : std::views::reverse(borrowings)) {
        whole.replace(one.begin, one.end - one.begin, literalInC(borrowed(one.begin)));
    }
    if (whole.find('$') == std::string::npos) {
        return whole;
    }
    const auto& host = variables_.facts().host;
    replaceDollars(whole, host, [&](const std::string& name, Use use) {
        if (use != Use::Read) {
            prepareToChange(name, use == Use::Overwritten);
        }
        return "";
    });
    return replaceDollars(whole, host, [&](const std::string& name, Use use) {
        return textFor(name, use == Use::Overwritten);
    });
}

// The assignment may fail or never run, and the variable must then keep its value. A number that C has too
// moves to GDB unharmed. Any other value stays here until GDB is seen to have a new one.
void CFrame::prepareToChange(const std::string& name, bool overwritten) {
    UserVariables::requireSettable(name);
    const auto kept = variables_.find(name);
    const auto* value = kept ? std::get_if<Value>(&*kept) : nullptr;
    if (kept ? value == nullptr : gdbHas(name)) {
        return;
    }
    const auto own = variables_.nameInGdb(name);
    if (value != nullptr && !value->isArray() && value->absence == values::Absence::None &&
        (value->is(Category::Integer) || value->is(Category::Real)) &&
        (value->element.kind == 4 || value->element.kind == 8)) {
        obtain(gdb_.expressions.evaluate(context_, own + " = " + literalInC(*value), mi::Language::C));
        variables_.keepInGdb(name);
    } else if (overwritten) {
        obtain(gdb_.expressions.evaluate(context_, own + " = $rankdbg_void", mi::Language::C));
        unsettled_.insert(name);
    }
}

void CFrame::noteAssignments() {
    for (const auto& name : std::exchange(unsettled_, {})) {
        if (gdbHas(variables_.nameInGdb(name).substr(1))) {
            variables_.keepInGdb(name);
        }
    }
}

std::string CFrame::textFor(const std::string& name, bool assigned) {
    const auto kept = variables_.find(name);
    if (unsettled_.contains(name) && (assigned || !kept)) {
        return variables_.nameInGdb(name);
    }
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

std::string CFrame::located(const std::string& text) {
    return obtain(locateInGdb(gdb_, context_, text));
}

Result<std::string> CFrame::typeOf(const std::string& text, bool unrolled) {
    return waitFor(gdb_.expressions.typeOf(context_, text, unrolled));
}

std::optional<values::Element> CFrame::numberType(const std::string& text) {
    const auto letter = letterOf(typeOf(text, true).value_or(""));
    return letter ? values::Element::ofDtype(*letter + probe("sizeof(" + text + ')').value_or(""))
                  : std::nullopt;
}

symbols::Address CFrame::addressOf(const std::string& text) {
    gdb_.expressions.allowCalls(false);
    return std::strtoull(
        obtain(gdb_.expressions.evaluate(context_, "(unsigned long long) &(" + text + ')')).c_str(), nullptr,
        0);
}

} // namespace rankdbg::agent
