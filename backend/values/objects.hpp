// Makes Values of the program's variables and their components, from what the debug information says of them.
#pragma once

#include "symbols/scope.hpp"
#include "values/value.hpp"

namespace rankdbg::values {

// An object whose bounds, length or dynamic type are still to be read.
struct Object {
    symbols::Type type;
    std::shared_ptr<symbols::Memory> memory;
    Address address = 0;
    symbols::Activation activation;     // in which its bounds are evaluated
    std::optional<std::int64_t> length; // of a deferred-length string, which gfortran keeps beside it
    symbols::Die variable;              // none for a component
};

class Objects {
public:
    Objects(const symbols::Activation& activation, std::shared_ptr<symbols::Memory> memory)
        : scope_(activation), memory_(std::move(memory)) {}

    symbols::Scope& scope() { return scope_; }
    [[nodiscard]] symbols::Program& program() const { return scope_.activation().program(); }
    [[nodiscard]] const std::shared_ptr<symbols::Memory>& memory() const { return memory_; }

    Value valueOf(const symbols::Symbol& symbol);
    // Inherited ones too. `owner` is a scalar.
    Value component(const Value& owner, const std::string& name);
    Value component(const Value& owner, const symbols::Member& member);
    // Follows pointers and descriptors.
    Value resolve(Object object, int depth = 0);

    // The value of a bound as a procedure declares it. Nothing if it may have changed since the call.
    std::function<std::optional<std::int64_t>(std::string_view, const syntax::ScopingUnit&)> unchanging =
        [](std::string_view, const syntax::ScopingUnit&) { return std::nullopt; };

private:
    Value variable(const symbols::Symbol& symbol);
    Value pointedTo(Object object, int depth);
    Value array(Object object, int depth);
    Element elementOf(Object& object, int depth);

    symbols::Scope scope_;
    std::shared_ptr<symbols::Memory> memory_;
};

// The components that the user wrote, the parent type first.
std::vector<symbols::Member> componentsOf(const symbols::Type& record);
// The components that lead to the one of that name, which may be inherited.
std::optional<std::vector<symbols::Member>> pathTo(const symbols::Type& record, const std::string& name,
                                                   int depth = 0);
// Fails if the bounds cannot be an array's.
std::int64_t extentOf(std::int64_t lower, std::int64_t upper);
// What can be said of an object that cannot be read: its type and rank, without bounds or length.
Value absentValue(symbols::Type type, Absence absence);

} // namespace rankdbg::values
