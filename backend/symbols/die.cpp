#include "symbols/die.hpp"

#include <algorithm>
#include <cctype>

namespace rankdbg::symbols {

std::optional<std::int64_t> constantOf(Dwarf_Attribute attribute) {
    Dwarf_Sword signedNumber = 0;
    Dwarf_Word number = 0;
    switch (dwarf_whatform(&attribute)) {
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        return dwarf_formsdata(&attribute, &signedNumber) == 0 ? std::optional(signedNumber) : std::nullopt;
    // Compilers write a negative number as sdata, and mean the fixed sizes without a sign.
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
        return dwarf_formudata(&attribute, &number) == 0 ? std::optional(static_cast<std::int64_t>(number))
                                                         : std::nullopt;
    default:
        return std::nullopt;
    }
}

int Die::tag() const {
    return *this ? dwarf_tag(&raw_) : DW_TAG_invalid;
}

std::optional<Dwarf_Attribute> Die::attribute(unsigned name) const {
    Dwarf_Attribute found;
    return *this && dwarf_attr_integrate(&raw_, name, &found) != nullptr ? std::optional(found)
                                                                         : std::nullopt;
}

bool Die::own(unsigned name) const {
    return *this && dwarf_hasattr(&raw_, name) != 0;
}

bool Die::flag(unsigned name) const {
    auto found = attribute(name);
    bool set = false;
    return found && dwarf_formflag(&*found, &set) == 0 && set;
}

std::optional<std::int64_t> Die::number(unsigned name) const {
    const auto found = attribute(name);
    return found ? constantOf(*found) : std::nullopt;
}

std::string_view Die::text(unsigned name) const {
    auto found = attribute(name);
    const char* characters = found ? dwarf_formstring(&*found) : nullptr;
    return characters != nullptr ? characters : "";
}

Die Die::reference(unsigned name) const {
    auto found = attribute(name);
    Dwarf_Die target;
    return found && dwarf_formref_die(&*found, &target) != nullptr ? Die(target) : Die();
}

bool Die::named(std::string_view lower) const {
    return std::ranges::equal(
        name(), lower, [](unsigned char own, unsigned char wanted) { return std::tolower(own) == wanted; });
}

Die Die::origin() const {
    constexpr int longestChain = 8; // a damaged file can hold a ring
    Die found = *this;
    for (int step = 0; step < longestChain && found.own(DW_AT_abstract_origin); ++step) {
        found = found.reference(DW_AT_abstract_origin);
    }
    return found ? found : *this;
}

std::vector<Die> Die::children() const {
    std::vector<Die> found;
    Dwarf_Die child;
    for (int more = *this ? dwarf_child(&raw_, &child) : 1; more == 0;
         more = dwarf_siblingof(&child, &child)) {
        found.emplace_back(child);
    }
    return found;
}

Die Die::unit() const {
    Dwarf_Die found;
    return *this && dwarf_diecu(&raw_, &found, nullptr, nullptr) != nullptr ? Die(found) : Die();
}

bool Die::covers(std::uint64_t pc) const {
    return *this && dwarf_haspc(&raw_, pc) == 1;
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> Die::ranges() const {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> found;
    Dwarf_Addr base = 0;
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    for (std::ptrdiff_t at = 0; *this && (at = dwarf_ranges(&raw_, at, &base, &from, &to)) > 0;) {
        if (from != 0) { // where the linker leaves the code that it has dropped
            found.emplace_back(from, to);
        }
    }
    return found;
}

std::string Die::sourcePath() const {
    const Die declared = origin();
    const auto index = declared.number(DW_AT_decl_file);
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    const char* name = nullptr;
    if (index && dwarf_getsrcfiles(declared.unit().raw(), &files, &count) == 0) {
        name = dwarf_filesrc(files, static_cast<std::size_t>(*index), nullptr, nullptr);
    }
    return declared.unit().wholePath(name != nullptr ? name : declared.unit().name());
}

std::string Die::wholePath(std::string_view file) const {
    return (file.starts_with('/') ? "" : std::string(text(DW_AT_comp_dir)) + '/').append(file);
}

bool Die::isFortran() const {
    constexpr std::int64_t fortran18 = 0x2d;
    const auto language = origin().unit().number(DW_AT_language).value_or(0);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08 || language == fortran18;
}

} // namespace rankdbg::symbols
