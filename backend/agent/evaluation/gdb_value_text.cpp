#include "agent/evaluation/gdb_value_text.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::agent {
namespace {

// Where the word next stands outside the strings and characters of a value. `from` is outside them too.
std::size_t findOutsideQuotes(std::string_view value, std::string_view word, std::size_t from = 0) {
    char quote = 0;
    for (auto at = from; at < value.size(); ++at) {
        if (quote != 0) {
            quote = value[at] == quote ? '\0' : quote;
            at += value[at] == '\\' ? 1 : 0;
        } else if (value.substr(at).starts_with(word)) {
            return at;
        } else if (value[at] == '"' || value[at] == '\'') {
            quote = value[at];
        }
    }
    return std::string_view::npos;
}

bool isCut(std::string_view value) {
    auto at = findOutsideQuotes(value, "...");
    while (at != std::string_view::npos && value.substr(at).starts_with("...)>")) { // a function's type
        at = findOutsideQuotes(value, "...", at + 3);
    }
    return at != std::string_view::npos;
}

} // namespace

ValueText answerForGdbValue(std::string value) {
    const auto first = value.find_first_of("{\"'");
    const bool aggregate =
        first != std::string::npos && value[first] == '{' && value.find("} 0x") == std::string::npos;
    const bool pointer = value.starts_with("0x") && value != "0x0" && first == std::string::npos;
    const bool cut = isCut(value);
    return {.value = std::move(value),
            .cut = cut ? std::optional(true) : std::nullopt,
            .expandable = aggregate || pointer ? std::optional(true) : std::nullopt};
}

bool needsPromptsForm(std::string_view value) {
    return findOutsideQuotes(value, "_vptr") != std::string_view::npos ||
           findOutsideQuotes(value, "@0x") != std::string_view::npos;
}

std::string withoutTablePointers(std::string value) {
    // {_vptr.Base = 0x55 <vtable for Derived+16>, id = 1}
    for (auto at = value.find("{_vptr"); at != std::string::npos; at = value.find("{_vptr", at + 1)) {
        const auto table = value.find(" <vtable for ", at);
        const auto end = value.find('>', value.find('+', table));
        if (end != std::string::npos && value.find_first_of(",}", at) > table) { // a damaged one stays
            value.erase(at + 1, end - at + (value[end + 1] == ',' ? 2 : 0));
        }
    }
    return value;
}

Result<std::string> withPrinterFailure(const mi::Shown& shown) {
    if (!shown.printerFailure || shown.text.find("<error reading") != std::string::npos) {
        return shown.text;
    }
    const auto message = "GDB's pretty-printer failed: " + *shown.printerFailure +
                         " If clang built the program, compile it with -fstandalone-debug.";
    if (trim(shown.text).empty()) {
        return fail(message);
    }
    auto text = shown.text;
    for (const std::string_view blank : {"= ,", "= }", "{,", ", ,", ", }"}) {
        for (auto at = findOutsideQuotes(text, blank); at != std::string::npos;
             at = findOutsideQuotes(text, blank, at + 1)) {
            text.insert(at + blank.size() - 1, "<error>");
        }
    }
    return text + " <error: " + message + '>';
}

} // namespace rankdbg::agent
