#include "syntax/outline.hpp"

#include "base/text.hpp"
#include "syntax/lexer.hpp"

#include <algorithm>
#include <span>

namespace rankdbg::syntax {
namespace {

using Text = std::string_view;
using Tokens = std::span<const Token>;
using Kind = ScopingUnit::Kind;

Text wordAt(Tokens tokens, std::size_t at) {
    return at < tokens.size() && tokens[at].kind != TokenKind::String ? Text(tokens[at].text) : "";
}

bool oneOf(Text word, std::initializer_list<Text> words) {
    return std::ranges::find(words, word) != words.end();
}

// The parts between those signs that are in no brackets.
std::vector<Tokens> partsOf(Tokens tokens, Text sign) {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        depth += tokens[at].is("(") || tokens[at].is("[")   ? 1
                 : tokens[at].is(")") || tokens[at].is("]") ? -1
                                                            : 0;
        if (depth == 0 && tokens[at].is(sign)) {
            parts.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        }
    }
    parts.push_back(tokens.subspan(start));
    return parts;
}

// The place after the parentheses that open at `at`, if any do.
std::size_t afterParentheses(Tokens tokens, std::size_t at) {
    for (int depth = 0; at < tokens.size() && (depth > 0 || tokens[at].is("("));) {
        depth += tokens[at].is("(") ? 1 : tokens[at].is(")") ? -1 : 0;
        ++at;
        if (depth == 0) {
            break;
        }
    }
    return at;
}

// Of `name(shape)`.
std::string shapeOf(Tokens entity) {
    std::string shape;
    for (std::size_t at = 2, end = afterParentheses(entity, 1); at + 1 < end; ++at) {
        shape += entity[at].text;
    }
    return shape;
}

// The place after a type such as `real(8)`, `real*8` or `double precision`; `at` if there is none.
std::size_t afterType(Tokens tokens, std::size_t at) {
    const auto word = wordAt(tokens, at);
    const bool derived = (word == "type" || word == "class") && wordAt(tokens, at + 1) == "(";
    if (word == "double") {
        return at + 2;
    }
    if (!derived && !oneOf(word, {"integer", "real", "complex", "logical", "character", "doubleprecision"})) {
        return at;
    }
    const bool star = wordAt(tokens, at + 1) == "*";
    return star && wordAt(tokens, at + 2) != "(" ? at + 3 : afterParentheses(tokens, at + (star ? 2 : 1));
}

Use useOf(Tokens tokens) {
    const auto sides = partsOf(tokens, "::");
    auto items = partsOf(sides.size() > 1 ? sides[1] : tokens.subspan(1), ",");
    Use use{.module = std::string(wordAt(items[0], 0))};
    if (items.size() > 1 && wordAt(items[1], 0) == "only" && wordAt(items[1], 1) == ":") {
        use.only = true;
        items[1] = items[1].subspan(2);
    }
    for (const Tokens item : std::span(items).subspan(1)) {
        if (item.size() == 1 || (item.size() == 4 && item[1].is("="))) { // `=>` is two tokens
            use.names.emplace(item.front().text, item.back().text);
        }
    }
    return use;
}

class Outliner {
public:
    void add(const Statement& statement) {
        if (statement.text.starts_with('#')) {
            directive(trim(Text(statement.text).substr(1)));
            return;
        }
        const auto all = tokensOf(statement.text, Language::Fortran);
        auto tokens = Tokens(all).first(all.size() - 1);
        tokens = tokens.subspan(wordAt(tokens, 1) == ":" ? 2 : 0); // a construct's name
        const bool declares = partsOf(tokens, "::").size() > 1 || wordAt(tokens, 0) == "use";
        const bool assigns = !declares && partsOf(tokens, "=").size() > 1;
        line_ = statement.line;
        text_ = statement.text;
        noteLoop(tokens, assigns);
        if (!tokens.empty() && !assigns && !ends(tokens) && !skips(tokens) && !starts(tokens)) {
            specification(tokens);
        }
    }

    std::vector<ScopingUnit> take() {
        return open_.empty() && nests_ ? std::move(units_) : std::vector<ScopingUnit>();
    }

private:
    struct Open {
        std::size_t unit = 0;
        bool contains = false;
    };

    // A main program need not have a first statement of its own.
    ScopingUnit& current() { return open_.empty() ? open(Kind::Procedure, "") : units_[open_.back().unit]; }

    ScopingUnit& open(Kind kind, Text name) {
        open_.push_back({units_.size()});
        units_.push_back({.kind = kind, .name = std::string(name), .firstLine = line_});
        return units_.back();
    }

    void directive(Text text) {
        conditions_ += text.starts_with("if") ? 1 : text.starts_with("endif") ? -1 : 0;
        if (text.starts_with("include") && !open_.empty()) {
            current().includes = true;
        }
    }

    void noteLoop(Tokens tokens, bool assigns) {
        const auto first = wordAt(tokens, 0);
        const auto header = tokens.subspan(std::min<std::size_t>(first == "do" ? 2 : 1, tokens.size()));
        const bool indexed = !assigns && wordAt(header, 0) == "(" &&
                             (first == "forall" || (first == "do" && wordAt(tokens, 1) == "concurrent"));
        // A loop with a label need not end in END DO.
        if (indexed || (first == "do" && (tokens.size() == 1 || tokens[1].kind == TokenKind::Name))) {
            loops_.push_back({.firstLine = line_});
            for (std::size_t at = 1; indexed && at < afterParentheses(header, 0); ++at) {
                if (header[at].is("=")) {
                    loops_.back().indices.push_back(header[at - 1].text);
                }
            }
        } else if (!assigns && !loops_.empty() &&
                   (oneOf(first, {"enddo", "endforall"}) ||
                    (first == "end" && oneOf(wordAt(tokens, 1), {"do", "forall"})))) {
            loops_.back().lastLine = line_;
            current();
            const auto owner = std::find_if(open_.rbegin(), open_.rend(), [&](const Open& one) {
                return units_[one.unit].kind != Kind::Construct;
            });
            if (owner != open_.rend() && !loops_.back().indices.empty()) {
                units_[owner->unit].loops.push_back(loops_.back());
            }
            loops_.pop_back();
        }
    }

    bool ends(Tokens tokens) {
        const auto first = wordAt(tokens, 0);
        if (!first.starts_with("end")) {
            return false;
        }
        const auto what = first == "end" ? wordAt(tokens, 1) : first.substr(3);
        if (what == "interface" || what == "type") {
            skipped_ = std::max(skipped_ - 1, 0);
            type_.clear();
        } else if (skipped_ == 0 &&
                   oneOf(what, {"", "subroutine", "function", "procedure", "program", "module", "submodule",
                                "blockdata", "block", "associate", "select"})) {
            const bool construct =
                oneOf(what, {"block", "associate", "select"}) && wordAt(tokens, 2) != "data";
            nests_ = nests_ && construct == (current().kind == Kind::Construct);
            current().lastLine = line_;
            open_.pop_back();
        }
        return true;
    }

    // The names in an interface or a type's definition are not the unit's.
    bool skips(Tokens tokens) {
        const auto first = wordAt(tokens, 0);
        const auto second = wordAt(tokens, 1);
        const bool defines = first == "type" && second != "(" &&
                             !(second == "is" && wordAt(tokens, 2) == "(") && second != "*";
        if (defines || first == "interface" || (first == "abstract" && second == "interface")) {
            if (skipped_++ == 0) {
                define(tokens, defines);
            }
        } else if (!type_.empty()) {
            defineComponents(tokens);
        }
        return skipped_ > 0;
    }

    void define(Tokens tokens, bool isType) {
        const auto sides = partsOf(tokens, "::");
        const auto name = std::string(sides.size() > 1 ? wordAt(sides[1], 0) : wordAt(tokens, 1));
        if (isType || (tokens.size() == 2 && name != "interface")) {
            type_ = isType ? name : "";
            current().definitions.push_back(
                {isType ? Definition::Kind::Type : Definition::Kind::Interface, name, {}, line_});
        }
    }

    void defineComponents(Tokens tokens) {
        const auto sides = partsOf(tokens, "::");
        const auto start =
            wordAt(tokens, 0) == "procedure" ? 1 : std::min(afterType(tokens, 0), tokens.size());
        const auto entities = sides.size() > 1 ? sides[1] : tokens.subspan(start > 0 ? start : tokens.size());
        for (const Tokens entity : partsOf(entities, ",")) {
            if (!entity.empty() && entity[0].kind == TokenKind::Name) {
                current().definitions.push_back({Definition::Kind::Component, entity[0].text, type_, line_});
            }
        }
    }

    bool starts(Tokens tokens) {
        const auto first = wordAt(tokens, 0);
        if ((first == "block" && tokens.size() == 1) || first == "associate" ||
            oneOf(first, {"select", "selectcase", "selecttype", "selectrank"})) {
            current();
            open(Kind::Construct, "");
        } else if (first == "submodule" && tokens.size() > 4) {
            open(Kind::Module, tokens[2].text + '.' + tokens.back().text);
        } else if (first == "module" && tokens.size() == 2) {
            open(Kind::Module, tokens[1].text);
        } else if (oneOf(first, {"program", "block", "blockdata"}) ||
                   (first == "module" && wordAt(tokens, 1) == "procedure")) {
            open(Kind::Procedure, tokens.back().text);
        } else {
            return startsProcedure(tokens);
        }
        return true;
    }

    bool startsProcedure(Tokens tokens) {
        std::size_t at = 0;
        for (std::size_t before = 1; at != before;) {
            before = at;
            const bool prefix =
                oneOf(wordAt(tokens, at), {"pure", "impure", "elemental", "recursive", "module",
                                           "non_recursive", "simple", "attributes"});
            at = prefix ? afterParentheses(tokens, at + 1) : afterType(tokens, at);
        }
        if (!oneOf(wordAt(tokens, at), {"subroutine", "function"}) || at + 1 >= tokens.size() ||
            tokens[at + 1].kind != TokenKind::Name) {
            return false;
        }
        if (!open_.empty() && !open_.back().contains) { // the same header, in the other branch of an #if
            return true;
        }
        auto& unit = open(Kind::Procedure, tokens[at + 1].text);
        for (at = afterParentheses(tokens, at + 2); at < tokens.size();
             at = afterParentheses(tokens, at + 1)) {
            unit.result = wordAt(tokens, at) == "result" ? wordAt(tokens, at + 2) : unit.result;
        }
        return true;
    }

    void specification(Tokens tokens) {
        const auto first = wordAt(tokens, 0);
        if (first == "use") {
            current().uses.push_back(useOf(tokens));
        } else if (first == "include" && !open_.empty()) {
            current().includes = true;
        } else if (first == "contains") {
            current();
            open_.back().contains = true;
        } else if (first == "private" && tokens.size() == 1) {
            current().privateByDefault = true;
        } else if (const auto end = afterType(tokens, 0); end > 0) {
            declaration(tokens.subspan(std::min(end, tokens.size())),
                        tokens.first(std::min(end, tokens.size())));
        } else if (oneOf(first, {"public", "private", "dimension", "allocatable", "pointer"})) {
            declaration(tokens, {});
        }
    }

    [[nodiscard]] std::string textOf(Tokens tokens) const {
        return tokens.empty() ? ""
                              : text_.substr(tokens.front().begin, tokens.back().end - tokens.front().begin);
    }

    void declaration(Tokens tokens, Tokens type) {
        const bool typed = !type.empty();
        auto sides = partsOf(tokens, "::");
        if (sides.size() == 1) {
            sides = {tokens.first(typed ? 0 : 1), tokens.subspan(typed ? 0 : 1)};
        }
        for (const Tokens entity : partsOf(sides[1], ",")) {
            if (entity.empty() || entity[0].kind != TokenKind::Name) {
                continue;
            }
            Declaration unused;
            const bool access = !typed && oneOf(wordAt(tokens, 0), {"public", "private"});
            auto& declared = access ? unused : current().declarations[entity[0].text];
            declared.type = typed ? toLower(textOf(type)) : declared.type;
            declared.line = typed || declared.line == 0 ? line_ : declared.line;
            declared.certain = declared.certain && conditions_ == 0;
            for (const Tokens attribute : partsOf(sides[0], ",")) {
                const auto word = wordAt(attribute, 0);
                declared.deferred = declared.deferred || word == "allocatable" || word == "pointer";
                declared.intentIn = declared.intentIn || (word == "intent" && shapeOf(attribute) == "in");
                declared.shape = word == "dimension" ? shapeOf(attribute) : declared.shape;
                if (const auto halves = partsOf(entity, "="); word == "parameter" && halves.size() == 2) {
                    declared.value = textOf(halves[1]);
                }
                if (word == "public" || word == "private") {
                    current().isPublic[entity[0].text] = word == "public";
                }
            }
            declared.shape = wordAt(entity, 1) == "(" ? shapeOf(entity) : declared.shape;
        }
    }

    std::vector<ScopingUnit> units_;
    std::vector<Open> open_;
    std::vector<IndexedLoop> loops_; // those that are open, with or without indices
    std::string text_;
    std::string type_; // whose definition is open
    int line_ = 0;
    int skipped_ = 0;
    int conditions_ = 0;
    bool nests_ = true;
};

} // namespace

bool ScopingUnit::exports(const std::string& local) const {
    const auto said = isPublic.find(local);
    return said == isPublic.end() ? !privateByDefault : said->second;
}

std::vector<ScopingUnit> outlineOf(const std::vector<Statement>& statements) {
    Outliner outliner;
    for (const auto& statement : statements) {
        outliner.add(statement);
    }
    return outliner.take();
}

} // namespace rankdbg::syntax
