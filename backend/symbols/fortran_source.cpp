#include "symbols/fortran_source.hpp"

#include "model/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace rankdbg::symbols {
namespace {

// Adds a line's words. `quote` is that of a string which an earlier line left open. True if the line ends in
// &.
bool addWords(std::string_view line, std::vector<std::string>& words, char& quote) {
    bool continued = false;
    for (std::size_t at = 0, length = 1; at < line.size() && (quote != 0 || line[at] != '!'); at += length) {
        const char next = line[at];
        length = 1;
        if (next == ' ' || next == '\t' || next == '\r') {
            continue;
        }
        continued = next == '&';
        if (quote != 0) {
            quote = next == quote ? '\0' : quote;
        } else if (!continued) {
            quote = next == '"' || next == '\'' ? next : '\0';
            while (isNameChar(next) && at + length < line.size() && isNameChar(line[at + length])) {
                ++length;
            }
            length += line.substr(at).starts_with("::") || line.substr(at).starts_with("=>") ? 1 : 0;
            words.push_back(toLower(line.substr(at, length)));
        }
    }
    return continued;
}

bool isComment(std::string_view line, bool fixedForm) {
    const auto text = trim(line);
    const bool marksContinuation = fixedForm && line.find_first_not_of(' ') == 5;
    return text.empty() || ((text.front() == '!' || text.front() == '#') && !marksContinuation) ||
           (fixedForm && std::string_view("cC*dD").find(line.front()) != std::string_view::npos);
}

// Takes off the label's columns, and tells whether they mark a continuation line.
bool takeMargin(std::string_view& line) {
    const auto tab = line.substr(0, 6).find('\t');
    const auto mark = tab == std::string_view::npos ? 5 : tab + 1;
    const char sign = mark < line.size() ? line[mark] : ' ';
    const bool continues = sign != '0' && (tab == std::string_view::npos ? sign != ' ' : isDigit(sign));
    line.remove_prefix(std::min(mark + (continues || sign == '0' ? 1 : 0), line.size()));
    return continues;
}

} // namespace

bool SourceStatement::startsWith(std::initializer_list<std::string_view> lead) const {
    return words.size() >= lead.size() && std::equal(lead.begin(), lead.end(), words.begin());
}

std::vector<SourceStatement> statementsIn(std::string_view text, bool fixedForm) {
    std::vector<SourceStatement> statements;
    int number = 0;
    bool continues = false;
    char quote = 0;
    for (auto line : split(text, '\n')) {
        ++number;
        if (isComment(line, fixedForm)) {
            continue;
        }
        continues = fixedForm ? takeMargin(line) : continues;
        if (!continues || statements.empty()) {
            statements.push_back({.firstLine = number});
            quote = 0;
        }
        auto& statement = statements.back();
        statement.lastLine = number;
        continues = addWords(line, statement.words, quote);
        if (!statement.words.empty() && isDigit(statement.words.front().front())) {
            statement.words.erase(statement.words.begin()); // a label
        }
        if (statement.words.size() > 2 && statement.words[1] == ":") {
            statement.words.erase(statement.words.begin(), statement.words.begin() + 2); // a construct's name
        }
    }
    return statements;
}

std::vector<SourceStatement> readStatements(const Die& unit, const std::string& path) {
    constexpr std::uintmax_t largest = 64U << 20U;
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error); // it fails for a pipe or a device too
    std::string text(error || size > largest ? 0 : size, '\0');
    if (!text.empty()) {
        std::ifstream(path).read(text.data(), std::ssize(text));
    }
    // gfortran records the form that it chose. Other compilers go by the ending.
    const auto name = toLower(unit.name());
    const bool fixedForm = unit.byGfortran() ? unit.producer().find("-ffixed-form") != std::string_view::npos
                                             : name.ends_with(".f") || name.ends_with(".for");
    return statementsIn(text, fixedForm);
}

} // namespace rankdbg::symbols
