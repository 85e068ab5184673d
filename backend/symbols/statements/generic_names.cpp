#include "symbols/statements/generic_names.hpp"

#include "base/text.hpp"
#include "symbols/statements/fortran_source.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::symbols {
namespace {

using Words = std::vector<std::string>;

struct Specific {
    std::string module;
    std::string generic;
    std::string name;
};

// The name that a SUBROUTINE or FUNCTION statement gives, or nothing.
std::string procedureNamedIn(const Words& words) {
    const auto keyword = std::ranges::find_if(
        words, [](const std::string& word) { return word == "subroutine" || word == "function"; });
    const bool found = words.end() - keyword >= 2 && words.front() != "end" && isNameChar(keyword[1].front());
    return found ? keyword[1] : "";
}

// The names after `from`, with the targets of `name => target`.
std::vector<std::pair<std::string, std::string>> listIn(const Words& words, std::string_view from) {
    std::vector<std::pair<std::string, std::string>> items;
    auto word = std::ranges::find(words, from);
    for (word += word == words.end() ? 0 : 1; word != words.end(); ++word) {
        if (word[-1] == "=>" && !items.empty()) {
            items.back().second = *word;
        } else if (isNameChar(word->front())) {
            items.emplace_back(*word, *word);
        }
    }
    return items;
}

class GenericReader {
public:
    void read(const SourceStatement& statement) {
        const auto& words = statement.words;
        if (statement.startsWith({"end", "interface"}) || statement.startsWith({"endinterface"})) {
            interfaces_.resize(std::max<std::size_t>(interfaces_.size(), 1) - 1);
        } else if ((statement.startsWith({"interface"}) &&
                    (words.size() == 1 || isNameChar(words[1].front()))) ||
                   statement.startsWith({"abstract", "interface"})) {
            interfaces_.push_back(words.size() == 2 && words[0] == "interface" ? words[1] : "");
        } else if (!interfaces_.empty()) {
            readInInterface(statement);
        } else if (statement.startsWith({"module"}) && words.size() == 2) {
            module_ = words[1];
        } else if (statement.startsWith({"end", "module"})) {
            module_.clear();
        } else if (statement.startsWith({"procedure"}) || statement.startsWith({"generic"})) {
            readBinding(words);
        } else if (statement.startsWith({"end", "type"})) {
            for (const auto& [generic, binding] : std::exchange(genericBindings_, {})) {
                add(generic, bindings_.contains(binding) ? bindings_[binding] : binding);
            }
            bindings_.clear();
        } else if (const auto name = procedureNamedIn(words); !name.empty() && !module_.empty()) {
            defined_.insert(module_ + "::" + name);
        }
    }

    std::vector<Specific> finish() {
        for (auto& specific : found_) { // otherwise it is external, or comes from a USE
            const auto qualified = specific.module + "::" + specific.name;
            specific.name = defined_.contains(qualified) ? qualified : specific.name;
        }
        return std::move(found_);
    }

private:
    void add(const std::string& generic, const std::string& name) {
        if (!generic.empty() && !name.empty()) {
            found_.push_back({module_, generic, name});
        }
    }

    void readInInterface(const SourceStatement& statement) {
        if (statement.startsWith({"module", "procedure"}) || statement.startsWith({"procedure"})) {
            // `procedure(f) :: g` declares a dummy of an interface body.
            const bool isList = std::ranges::find(statement.words, "(") == statement.words.end();
            for (const auto& item : listIn(statement.words, isList ? "procedure" : "")) {
                add(interfaces_.back(), item.first);
            }
        } else {
            add(interfaces_.back(), procedureNamedIn(statement.words));
        }
    }

    void readBinding(const Words& words) {
        const auto colons = std::ranges::find(words, "::");
        if (words.front() == "procedure") {
            for (const auto& [binding, target] : listIn(words, colons == words.end() ? "procedure" : "::")) {
                bindings_[binding] = target;
            }
        } else if (words.end() - colons > 3 && colons[2] == "=>") {
            for (const auto& item : listIn(words, "=>")) {
                genericBindings_.emplace_back(colons[1], item.first);
            }
        }
    }

    std::string module_;
    Words interfaces_;                            // the open ones, each with its generic name or none
    std::map<std::string, std::string> bindings_; // of the open derived type
    std::vector<std::pair<std::string, std::string>> genericBindings_; // likewise
    std::set<std::string> defined_;
    std::vector<Specific> found_;
};

const std::vector<Specific>& specificsOfFile(const Binary& binary, const Die& unit, const std::string& path) {
    static std::map<std::pair<const Binary*, std::string>, std::vector<Specific>> known;
    const auto [entry, fresh] = known.try_emplace({&binary, path});
    if (fresh) {
        GenericReader reader;
        for (const auto& statement : readStatements(binary, unit, path)) {
            reader.read(statement);
        }
        entry->second = reader.finish();
    }
    return entry->second;
}

} // namespace

std::set<std::string> specificsIn(const Binary& binary, const Die& unit, std::string_view name) {
    std::set<std::string> names;
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    if (!unit.isFortran() || dwarf_getsrcfiles(unit.raw(), &files, &count) != 0) {
        return names;
    }
    for (std::size_t index = 0; index < count; ++index) {
        const char* file = dwarf_filesrc(files, index, nullptr, nullptr);
        for (const auto& specific :
             specificsOfFile(binary, unit, unit.wholePath(file != nullptr ? file : ""))) {
            if (specific.generic == name || specific.module + "::" + specific.generic == name) {
                names.insert(specific.name);
            }
        }
    }
    return names;
}

std::set<std::string> specificsIn(Binary& binary, std::string_view name) {
    std::set<std::string> names;
    for (const Die& unit : binary.units()) {
        names.merge(specificsIn(binary, unit, name));
    }
    return names;
}

} // namespace rankdbg::symbols
