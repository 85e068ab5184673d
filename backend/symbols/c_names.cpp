#include "symbols/c_names.hpp"

#include "base/text.hpp"
#include "symbols/catalogue.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::symbols {
namespace {

constexpr int deepestInC = 32; // a damaged file can hold a ring of types

// Whether the entry brings that name into its scope.
bool declaresInC(const Die& die, std::string_view name) {
    if (die.tag() == DW_TAG_imported_declaration && !die.own(DW_AT_name)) {
        return die.reference(DW_AT_import).name() == name;
    }
    return die.name() == name ||
           (die.tag() == DW_TAG_enumeration_type &&
            std::ranges::any_of(die.children(), [&](const Die& one) { return one.name() == name; }));
}

// A nameless namespace is part of the one around it. A definition is left to its declaration, which is in the
// right scope.
void addDeclared(const Die& scope, std::string_view name, std::vector<Die>& found, int depth = 0) {
    for (const Die& child : scope.children()) {
        if (child.tag() == DW_TAG_namespace && child.name().empty() && depth < deepestInC) {
            addDeclared(child, name, found, depth + 1);
        } else if (!child.own(DW_AT_specification) && declaresInC(child, name)) {
            found.push_back(child);
        }
    }
}

struct MemberSearch {
    std::vector<Member> found;
    bool doubt = false; // something else has the name, or may have it
};

MemberSearch searchMembers(const Type& record, std::string_view name, int depth) {
    std::vector<Die> own;
    addDeclared(record.die(), name, own);
    MemberSearch search{.doubt = record.kind() != Type::Kind::Record || depth > deepestInC};
    for (const auto& member : search.doubt ? std::vector<Member>() : record.members()) {
        const bool base = member.die.tag() == DW_TAG_inheritance;
        MemberSearch inner;
        if (std::erase(own, member.die) > 0) {
            return {{member}, !member.offset};
        }
        if (own.empty() &&
            (base || (member.die.name().empty() && member.type.kind() == Type::Kind::Record))) {
            inner = searchMembers(member.type, name, depth + 1);
        }
        const bool placed = member.offset && !member.die.has(DW_AT_virtuality);
        search.doubt = search.doubt || inner.doubt || (!inner.found.empty() && !placed);
        for (auto& one : inner.found) {
            one.offset = one.offset.value_or(0) + member.offset.value_or(0);
            search.found.push_back(one);
        }
    }
    search.doubt = search.doubt || !own.empty() || search.found.size() > 1;
    return search;
}

// The entry that has a variable's place. That of an external one may be in another file of the binary.
Die definitionInC(const Die& variable, Binary& binary) {
    if (variable.own(DW_AT_location) || variable.own(DW_AT_const_value)) {
        return variable;
    }
    for (const Die& other : variable.unit().children()) {
        if (other.own(DW_AT_location) && other.reference(DW_AT_specification) == variable) {
            return other;
        }
    }
    if (!variable.flag(DW_AT_external)) {
        return {};
    }
    for (auto [entry, last] = Catalogue::of(binary).globals().equal_range(toLower(variable.name()));
         entry != last; ++entry) {
        const Die& other = entry->second;
        if (other.tag() == DW_TAG_variable && other.flag(DW_AT_external) && other.name() == variable.name() &&
            other.text(DW_AT_linkage_name) == variable.text(DW_AT_linkage_name)) {
            return other;
        }
    }
    return {};
}

// The `a` of `a::b::x`.
std::string_view outermostOf(std::string_view name) {
    return name.substr(0, name.find("::"));
}

// The `x` of `a::b::x`.
std::string_view innermostOf(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

// From what the outermost part of the name means, through namespaces, to a variable.
std::optional<CVariable> throughNamespaces(std::vector<Die> found, std::string_view name, Binary& binary) {
    for (auto at = name.find("::"); at != std::string_view::npos; at = name.find("::")) {
        if (found.size() != 1 || found.front().tag() != DW_TAG_namespace) {
            return std::nullopt;
        }
        name.remove_prefix(at + 2);
        const Die inner = std::exchange(found, {}).front();
        addDeclared(inner, outermostOf(name), found);
    }
    if (found.size() == 1 && found.front().tag() == DW_TAG_enumeration_type) {
        for (const Die& enumerator : found.front().children()) {
            if (enumerator.name() == name) {
                return CVariable{enumerator};
            }
        }
    }
    const bool variable = found.size() == 1 && found.front().tag() == DW_TAG_variable;
    const Die definition = variable ? definitionInC(found.front(), binary) : Die();
    return definition ? std::optional(CVariable{definition}) : std::nullopt;
}

// "a::b::" for a namespace. Nothing for a class, or where a namespace has no name.
std::optional<std::string> prefixOf(Die scope, Binary& binary) {
    std::string prefix;
    for (; scope.tag() == DW_TAG_namespace && !scope.name().empty(); scope = binary.parentOf(scope)) {
        prefix.insert(0, std::string(scope.name()) + "::");
    }
    return scope.tag() == DW_TAG_compile_unit ? std::optional(prefix) : std::nullopt;
}

// A file's debug information lacks the external variables that the file does not use.
std::optional<CVariable> inOtherFile(const Die& scope, std::string_view name, Binary& binary) {
    const auto wanted = prefixOf(scope, binary);
    for (auto [entry, last] = Catalogue::of(binary).globals().equal_range(toLower(innermostOf(name)));
         wanted && entry != last; ++entry) {
        const Die& other = entry->second;
        if (other.tag() != DW_TAG_variable || !other.flag(DW_AT_external) || other.isFortran()) {
            continue;
        }
        const Die declared = other.reference(DW_AT_specification);
        const auto prefix = prefixOf(binary.parentOf(declared ? declared : other), binary);
        if (prefix && *prefix + std::string(other.name()) == *wanted + std::string(name)) {
            return CVariable{other};
        }
    }
    return std::nullopt;
}

// `found` is what the scope declares by the outermost part of the name.
std::optional<CVariable> inScope(const Die& scope, const std::vector<Die>& found, std::string_view name,
                                 Binary& binary) {
    const auto here = throughNamespaces(found, name, binary);
    const auto isOwnNamespace = [&](const Die& die) {
        return die.tag() == DW_TAG_namespace && binary.parentOf(die) == scope;
    };
    return !here && std::ranges::all_of(found, isOwnNamespace) ? inOtherFile(scope, name, binary) : here;
}

// Not beyond the innermost namespace: a file's debug information lacks those of its variables that the file
// does not use, and one of them might hide an outer one.
std::optional<CVariable> beyondFunction(const Die& function, const Image& image, const std::string& name) {
    Binary& binary = *image.binary;
    const auto outermost = outermostOf(name);
    const Die specification = function.origin().reference(DW_AT_specification);
    Die scope = binary.parentOf(specification ? specification : function.origin());
    for (bool own = true; scope.tag() == DW_TAG_structure_type || scope.tag() == DW_TAG_class_type;
         own = false) {
        const auto search = searchMembers(Type(scope, image), outermost, 0);
        if (search.doubt || scope.name().empty()) { // a lambda sees what is around it
            return std::nullopt;
        }
        if (!search.found.empty()) {
            std::vector<Die> self;
            addDeclared(function, "this", self);
            return own && outermost == name && self.size() == 1 ? std::optional(CVariable{self.front(), true})
                                                                : std::nullopt;
        }
        scope = binary.parentOf(scope);
    }
    std::vector<Die> found;
    for (; scope.tag() == DW_TAG_namespace && scope.name().empty(); scope = binary.parentOf(scope)) {
        addDeclared(scope, outermost, found);
        if (!found.empty()) {
            break;
        }
    }
    if (found.empty() && (scope.tag() == DW_TAG_namespace || scope.tag() == DW_TAG_compile_unit)) {
        addDeclared(scope, outermost, found);
    }
    return inScope(scope, found, name, binary);
}

// GCC makes an OpenMP region a function inside its host, whose locals and `this` only GDB can reach. The name
// must be the only one of its kind, since GDB does not know the host's namespace there.
std::optional<CVariable> beyondRegion(const Die& region, const Image& image, const std::string& name) {
    Binary& binary = *image.binary;
    std::vector<Die> hiding;
    for (Die scope = binary.parentOf(region.origin());
         scope.tag() == DW_TAG_lexical_block || scope.tag() == DW_TAG_subprogram;
         scope = binary.parentOf(scope)) {
        addDeclared(scope, outermostOf(name), hiding);
        if (scope.tag() == DW_TAG_subprogram && !scope.flag(DW_AT_artificial)) {
            const bool alone =
                hiding.empty() && Catalogue::of(binary).globals().count(toLower(innermostOf(name))) <= 1;
            const auto found = alone ? beyondFunction(scope, image, name) : std::nullopt;
            return found && !found->isThis ? found : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<CVariable> lookUpInC(const Activation& activation, const std::string& name) {
    const Die& function = activation.scopes().back();
    if (name.starts_with("::")) {
        std::vector<Die> found;
        addDeclared(function.unit(), outermostOf(name.substr(2)), found);
        return inScope(function.unit(), found, name.substr(2), *activation.image().binary);
    }
    const auto outermost = outermostOf(name);
    for (const Die& scope : activation.scopes()) {
        std::vector<Die> found;
        addDeclared(scope, outermost, found);
        if (found.empty() && scope.origin() != scope) { // optimised code may have no copy of it
            addDeclared(scope.origin(), outermost, found);
        }
        if (!found.empty()) {
            return outermost == name && found.size() == 1 &&
                           (found.front().own(DW_AT_location) || found.front().own(DW_AT_const_value))
                       ? std::optional(CVariable{found.front()})
                       : std::nullopt;
        }
    }
    return function.flag(DW_AT_artificial) || function.name().starts_with('.') ||
                   function.name().find("omp_outlined") != std::string_view::npos
               ? beyondRegion(function, activation.image(), name)
               : beyondFunction(function, activation.image(), name);
}

template <class Found, class Search>
std::optional<Found> remembered(const Die& scope, const std::string& name, Search search) {
    static std::map<std::pair<const void*, std::string>, std::optional<Found>> known;
    const auto [entry, fresh] = known.try_emplace({scope.key(), name});
    if (fresh) {
        entry->second = search();
    }
    return entry->second;
}

std::optional<CVariable> meaningInC(const Activation& activation, const std::string& name) {
    if (activation.scopes().empty()) {
        return std::nullopt;
    }
    return remembered<CVariable>(activation.scopes().front(), name,
                                 [&] { return lookUpInC(activation, name); });
}

} // namespace

std::optional<CVariable> variableInC(const Activation& activation, const std::string& name) {
    const auto found = meaningInC(activation, name);
    return found && found->die.tag() != DW_TAG_enumerator ? found : std::nullopt;
}

std::optional<std::int64_t> enumeratorInC(const Activation& activation, const std::string& name) {
    const auto found = meaningInC(activation, name);
    const auto value =
        found && found->die.tag() == DW_TAG_enumerator ? found->die.number(DW_AT_const_value) : std::nullopt;
    return value >= 0 ? value : std::nullopt;
}

bool isProgramsOwnInC(const Activation& activation, const std::string& name) {
    if (name.starts_with("std::") || activation.scopes().empty()) {
        return false;
    }
    const auto isOwn = [](const Die& die) {
        const auto path = die.sourcePath();
        return !path.empty() && !path.starts_with("/usr/include/") &&
               path.find("/include/c++/") == std::string::npos &&
               path.find("<built-in>") == std::string::npos;
    };
    Binary& binary = *activation.image().binary;
    const Die function = activation.scopes().back().origin();
    const Die specification = function.reference(DW_AT_specification);
    std::vector<Die> found;
    for (Die scope = specification ? specification : function; scope; scope = binary.parentOf(scope)) {
        addDeclared(scope, name, found);
    }
    for (auto [entry, last] = Catalogue::of(binary).globals().equal_range(name); entry != last; ++entry) {
        found.push_back(entry->second);
    }
    return std::ranges::any_of(found, isOwn);
}

bool isInStd(const Type& type) {
    const Die parent = type.image().binary->parentOf(type.die());
    return parent.tag() == DW_TAG_namespace && parent.name() == "std";
}

std::optional<Member> memberInC(const Type& record, const std::string& name) {
    auto member = remembered<Member>(record.die(), name, [&] {
        const auto search = searchMembers(record, name, 0);
        return search.doubt || search.found.empty() ? std::nullopt : std::optional(search.found.front());
    });
    if (member) { // each process has loaded the binary at an address of its own
        member->type = Type(member->type.die(), record.image());
    }
    return member;
}

} // namespace rankdbg::symbols
