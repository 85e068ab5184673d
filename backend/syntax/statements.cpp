#include "syntax/statements.hpp"

#include "base/text.hpp"

namespace rankdbg::syntax {
namespace {

using Text = std::string_view;

class Joiner {
public:
    // Whether the line ends in an ampersand.
    bool add(Text code, int line, bool continues, bool conditional = false) {
        if (!continues) {
            finish();
        }
        for (const char c : code) {
            if (quote_ == 0 && c == '!') {
                break;
            }
            if (quote_ == 0 && c == ';') {
                finish();
                continue;
            }
            quote_ = c == quote_ ? '\0' : quote_ == 0 && (c == '"' || c == '\'') ? c : quote_;
            if (open_.text.empty()) {
                open_ = {.line = line, .conditional = conditional};
            }
            open_.lastLine = line;
            open_.text += c;
        }
        const auto last = open_.text.find_last_not_of(" \t\r");
        const bool more = last != Text::npos && open_.text[last] == '&';
        open_.text.resize(more ? last : last + 1);
        return more;
    }

    void addDirective(Text text, int line) { done_.push_back({std::string(text), line, line}); }

    std::vector<Statement> take() {
        finish();
        return std::move(done_);
    }

private:
    void finish() {
        open_.text.erase(0, open_.text.find_first_not_of(" \t0123456789"));
        if (!open_.text.empty()) {
            done_.push_back(open_);
        }
        open_ = {};
        quote_ = 0;
    }

    std::vector<Statement> done_;
    Statement open_;
    char quote_ = 0;
};

void addFixed(Joiner& joiner, Text line, int number) {
    constexpr std::size_t mark = 5;
    if (const auto tab = line.substr(0, mark + 1).find('\t'); tab != Text::npos) {
        const bool continues = tab + 1 < line.size() && isDigit(line[tab + 1]) && line[tab + 1] != '0';
        joiner.add(line.substr(tab + (continues ? 2 : 1)), number, continues);
    } else if (line.size() > mark) {
        // Sequence numbers in columns 73 to 80 stay: many codes are built with longer lines.
        joiner.add(line.substr(mark + 1), number, line[mark] != ' ' && line[mark] != '0');
    }
}

} // namespace

bool isFixedForm(std::string_view producer, std::string_view file) {
    const auto ending = toLower(file.substr(std::min(file.rfind('.'), file.size())));
    return producer.find("-ffixed-form") != Text::npos ||
           (producer.find("-ffree-form") == Text::npos &&
            (ending == ".f" || ending == ".for" || ending == ".ftn" || ending == ".fpp" || ending == ".f77"));
}

std::vector<Statement> statementsOf(std::string_view source, bool fixedForm) {
    source = withoutByteOrderMark(source);
    Joiner joiner;
    bool continues = false;
    int number = 0;
    for (const Text line : split(source, '\n')) {
        ++number;
        auto code = trim(line);
        const bool conditional = !fixedForm && (code.starts_with("!$ ") || code.starts_with("!$\t"));
        if (conditional) {
            code = trim(code.substr(2));
        }
        const bool comment = code.starts_with('!') && !(fixedForm && line.find('!') == 5);
        if (code.empty() || comment || (fixedForm && Text("cCdD*").find(line[0]) != Text::npos)) {
            continue;
        }
        if (code.starts_with('#') && !(fixedForm && line.find('#') == 5)) {
            joiner.addDirective(code, number);
        } else if (fixedForm) {
            addFixed(joiner, line, number);
        } else {
            const bool splitsToken = continues && code.starts_with('&');
            continues = joiner.add(splitsToken ? std::string(code.substr(1)) : ' ' + std::string(code),
                                   number, continues, conditional);
        }
    }
    return joiner.take();
}

} // namespace rankdbg::syntax
