#include "symbols/statements/fortran_source.hpp"

#include "symbols/source_file.hpp"
#include "syntax/lexer.hpp"

#include <algorithm>

namespace rankdbg::symbols {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words;
    for (const auto& token : syntax::tokensOf(text, syntax::Language::Fortran)) {
        if (token.is(">") && !words.empty() && words.back() == "=") {
            words.back() = "=>";
        } else if (token.kind != syntax::TokenKind::End) {
            words.push_back(token.kind == syntax::TokenKind::String ? std::string(1, text[token.begin])
                                                                    : token.text);
        }
    }
    if (words.size() > 2 && words[1] == ":") { // a construct's name
        words.erase(words.begin(), words.begin() + 2);
    }
    return words;
}

} // namespace

bool SourceStatement::startsWith(std::initializer_list<std::string_view> lead) const {
    return words.size() >= lead.size() && std::equal(lead.begin(), lead.end(), words.begin());
}

std::vector<SourceStatement> readStatements(const Binary& binary, const Die& unit, const std::string& path) {
    std::vector<SourceStatement> statements;
    for (const auto& statement : statementsOfFile(binary, unit, path)) {
        if (statement.conditional || statement.text.starts_with('#')) {
            continue;
        }
        // The line table cannot tell apart those that share a line, so the first stands for all.
        if (statements.empty() || statements.back().lastLine < statement.line) {
            statements.push_back({statement.line, statement.lastLine, wordsOf(statement.text)});
        }
        statements.back().lastLine = statement.lastLine;
    }
    return statements;
}

} // namespace rankdbg::symbols
