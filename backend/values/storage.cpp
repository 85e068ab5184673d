#include "values/storage.hpp"

#include "base/text.hpp"
#include "values/pointers.hpp"

namespace rankdbg::values {
namespace {

class StorageFinder {
public:
    StorageFinder(Objects& objects, Address address, const std::set<std::string>& words)
        : objects_(objects), address_(address), words_(words),
          fortran_(objects.scope().activation().scopes().back().isFortran()) {}

    void visitVariable(const symbols::Symbol& symbol, bool local) {
        const std::string name(symbol.die.name());
        const auto done = symbols::attempt([&] {
            const auto value = objects_.valueOf(symbol);
            search_.complete = search_.complete && value.absence != Absence::OptimisedOut;
            // A variable of a COMMON block may be sent together with those after it.
            const bool own =
                local && !value.indirect && !(fortran_ && symbol.die.tag() == DW_TAG_formal_parameter) &&
                symbols::Type::of(symbol.die, symbol.image).kind() != symbols::Type::Kind::Reference;
            visit(value, {.name = name, .end = own ? endOf(value) : std::nullopt, .named = isWord(name)},
                  name == "this" ? 1 : 0);
        });
        search_.complete = search_.complete && done.has_value();
    }

    StorageSearch take() { return std::move(search_); }

private:
    [[nodiscard]] bool isWord(const std::string& name) const { return words_.contains(toLower(name)); }

    [[nodiscard]] std::optional<Address> endOf(const Value& value) const {
        const bool placed = value.absence == Absence::None && value.memory == objects_.memory() &&
                            !value.producer && !value.scattered;
        if (!placed || std::ranges::any_of(value.dimensions, &Dimension::open) || !value.isContiguous()) {
            return std::nullopt;
        }
        return value.address + static_cast<Address>(value.count() * value.element.size);
    }

    void visit(const Value& value, Storage storage, int depth) {
        constexpr int deepest = 8;
        if (value.absence != Absence::None || depth > deepest || --budget_ < 0) {
            return;
        }
        const auto end = endOf(value);
        const bool holds = value.memory == objects_.memory() &&
                           (end ? value.address <= address_ && address_ < *end : value.address == address_);
        if (!holds && !storage.named && storage.name != "this") {
            return;
        }
        storage.end = holds ? storage.end : std::nullopt;
        if (holds) { // even if nothing more is known of it
            search_.found.push_back(storage);
            search_.found.back().isPointer =
                !fortran_ && depth == 0 && value.is(Category::Pointer) && !value.isArray();
        }
        if (value.isArray() && (value.is(Category::Record) || value.is(Category::Pointer))) {
            if (end && *end > value.address) {
                visit(value.at(holds
                                   ? static_cast<std::int64_t>(address_ - value.address) / value.element.size
                                   : 0),
                      storage, depth + 1);
            }
        } else if (value.is(Category::Record)) {
            visitMembers(value, storage, depth);
        } else if (value.is(Category::Pointer) && !holds && hasTarget(value)) {
            (void)symbols::attempt([&] { visit(targetOf(objects_, value), storage, depth + 1); });
        } else if (holds && !value.is(Category::Pointer) && !value.is(Category::Procedure)) {
            search_.found.back().element = value.element;
        }
    }

    void visitMembers(const Value& record, const Storage& outer, int depth) {
        auto members = fortran_ ? componentsOf(record.element.type) : record.element.type.members();
        for (const auto& base : record.element.type.die().children()) {
            if (base.tag() == DW_TAG_inheritance && base.number(DW_AT_data_member_location)) {
                members.push_back({"_", symbols::Type::of(base, record.element.type.image()),
                                   base.number(DW_AT_data_member_location)});
            }
        }
        for (const auto& member : members) {
            (void)symbols::attempt([&] {
                const auto part = objects_.component(record, member);
                // The parts of the standard library's containers have no names that a user writes.
                const bool hidden = member.name.starts_with('_');
                const std::string name(member.die.name());
                Storage inner = outer;
                inner.name = hidden                 ? outer.name
                             : outer.name == "this" ? name
                                                    : outer.name + (fortran_ ? "%" : ".") + name;
                inner.named = hidden ? outer.named : isWord(name);
                inner.inRecord = !inner.named;
                inner.end = part.indirect ? std::nullopt : outer.end;
                // A vector's end may be where the next block begins.
                if (member.name != "_m_finish" && member.name != "_m_end_of_storage" &&
                    !member.name.starts_with("__end")) {
                    visit(part, inner, depth + (hidden ? 0 : 1));
                }
            });
        }
    }

    Objects& objects_;
    Address address_;
    const std::set<std::string>& words_;
    bool fortran_;
    int budget_ = 5000;
    StorageSearch search_;
};

} // namespace

StorageSearch findStorage(Objects& objects, Address address, const std::set<std::string>& words) {
    const auto& activation = objects.scope().activation();
    if (activation.scopes().empty()) {
        return {.complete = false};
    }
    StorageFinder finder(objects, address, words);
    auto others = words;
    for (const auto& scope : activation.scopes()) {
        for (const auto& die : scope.children()) {
            if ((die.tag() == DW_TAG_variable || die.tag() == DW_TAG_formal_parameter) &&
                !die.flag(DW_AT_declaration)) {
                finder.visitVariable({die, activation.image()}, true);
                others.erase(toLower(die.name()));
            }
        }
    }
    const auto unit = activation.scopes().back().unit();
    if (!unit.isFortran()) {
        for (const auto& die : unit.children()) {
            if (die.tag() == DW_TAG_variable && die.own(DW_AT_location) &&
                others.contains(toLower(die.name()))) {
                finder.visitVariable({die, activation.image()}, false);
            }
        }
        return finder.take();
    }
    for (const auto& word : others) {
        const auto symbol = symbols::attempt([&] { return objects.scope().visible(word); });
        if (symbol && *symbol && (*symbol)->die.tag() == DW_TAG_variable) {
            finder.visitVariable(**symbol, false);
        }
    }
    return finder.take();
}

} // namespace rankdbg::values
