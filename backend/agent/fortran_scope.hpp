// Fortran. GDB is given one step of a designator at a time, because by itself GDB 13
//  - takes variables named `rank`, `size` and the like for intrinsics,
//  - misses module variables that reach the scope through another module,
//  - reads the wrong elements of an array with a negative stride, and of an array of a derived type,
//  - shows pointers, deferred-length strings and polymorphic objects as addresses.
#pragma once

#include "agent/scope.hpp"

namespace rankdbg::agent {

// The full name of the one module variable with this bare name. Nothing if there is none.
Task<Result<std::optional<std::string>>> moduleVariable(Workspace& workspace, mi::ThreadId thread,
                                                        std::string name);

// Such as "real(kind=8)": a type whose values are written without parentheses.
bool isPlainScalar(std::string_view type);

class FortranScope : public Scope {
public:
    using Scope::Scope;

    Task<Result<Item>> find(std::string expression) override;
    Task<Result<Item>> element(Item array, Offsets place) override;
    Task<std::optional<std::string>> numberType(Item item) override;

    // The expression as GDB can read it.
    Task<Result<std::string>> translate(std::string expression);
    // None unless the item is a scalar of a derived type.
    Task<std::vector<Component>> components(Item item);
    // With `follow`, a pointer stands for its target.
    Task<Result<Item>> component(Item owner, std::string name, bool follow = true);
    // The target of a pointer or polymorphic item; any other item as it is.
    Task<Result<Item>> target(Item item);

private:
    // fortran_names.cpp
    Task<Result<Item>> resolve(Designator designator);
    Task<Result<Item>> variable(Part part);
    Task<Result<Item>> call(Item procedure, std::vector<std::string> arguments);
    Task<Result<Item>> standIn(std::string cExpression);
    // fortran_scope.cpp
    Task<Result<Item>> describe(std::string text);
    Task<mi::Address> shiftOf(Item array);
    Task<Result<Item>> select(Item item, std::vector<Part> parts, bool follow);
    Task<Result<Item>> subscript(Item array, std::vector<std::string> subscripts);
    Task<Result<Axis>> narrow(Axis axis, std::string subscript);
    Task<Result<Item>> dynamicObject(Item object);
    Task<Result<Item>> unlimitedObject(Item object);
    Task<Result<Item>> castTo(Item item, std::string type);
    Task<Result<Item>> deferredString(Item pointer, std::string length);
};

} // namespace rankdbg::agent
