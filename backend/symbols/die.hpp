// One entry of DWARF's tree, or none. It is a handle, valid as long as its Binary.
#pragma once

#include <cstdint>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::symbols {

class Die {
public:
    Die() = default;
    explicit Die(const Dwarf_Die& raw) : raw_(raw) {}

    explicit operator bool() const { return raw_.addr != nullptr; }
    bool operator==(const Die& other) const { return raw_.addr == other.raw_.addr; }
    [[nodiscard]] const void* key() const { return raw_.addr; }
    // libdw notes what it has decoded in the handle, so it takes none as const.
    [[nodiscard]] Dwarf_Die* raw() const { return &raw_; }

    [[nodiscard]] int tag() const;
    // Attributes are inherited from the abstract origin and the specification, except through `own`.
    [[nodiscard]] std::optional<Dwarf_Attribute> attribute(unsigned name) const;
    [[nodiscard]] bool has(unsigned name) const { return attribute(name).has_value(); }
    [[nodiscard]] bool own(unsigned name) const;
    [[nodiscard]] bool flag(unsigned name) const;
    [[nodiscard]] std::optional<std::int64_t> number(unsigned name) const;
    [[nodiscard]] std::string_view text(unsigned name) const;
    [[nodiscard]] Die reference(unsigned name) const;

    [[nodiscard]] std::string_view name() const { return text(DW_AT_name); }
    // Whether it has that name, which is in lower case, in any letter case.
    [[nodiscard]] bool named(std::string_view lower) const;
    // The abstract entry of which it is an instance, or else itself.
    [[nodiscard]] Die origin() const;
    [[nodiscard]] std::vector<Die> children() const;
    [[nodiscard]] Die unit() const;
    // `pc` is an address of the file, not of a process.
    [[nodiscard]] bool covers(std::uint64_t pc) const;
    [[nodiscard]] std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges() const;
    // The whole path of the file that declares it.
    [[nodiscard]] std::string sourcePath() const;
    // The line that declares it, or 0.
    [[nodiscard]] int line() const { return static_cast<int>(number(DW_AT_decl_line).value_or(0)); }
    // Of a compile unit: a file's name as its line table has it, made whole.
    [[nodiscard]] std::string wholePath(std::string_view file) const;

    // Both are facts of its compile unit.
    [[nodiscard]] bool isFortran() const;
    [[nodiscard]] std::string_view producer() const { return origin().unit().text(DW_AT_producer); }
    [[nodiscard]] bool byGfortran() const { return producer().starts_with("GNU Fortran"); }

private:
    mutable Dwarf_Die raw_{};
};

// Nothing for an attribute that is an expression or a reference.
std::optional<std::int64_t> constantOf(Dwarf_Attribute attribute);

} // namespace rankdbg::symbols
