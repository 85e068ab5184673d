// What the names in a Fortran expression stand for: variables, parameters, types and bare symbols.
#pragma once

#include "syntax/expression.hpp"
#include "values/objects.hpp"

namespace rankdbg::values {

class Evaluation;

class Names {
public:
    using BareSymbol = std::pair<symbols::Image, symbols::ElfSymbol>;

    // The evaluation computes what only a declaration in the source gives.
    Names(Objects& objects, Evaluation& evaluation) : objects_(objects), evaluation_(evaluation) {}

    std::optional<symbols::Symbol> find(const syntax::Expression& name);
    // What the program itself means here by the name of an intrinsic.
    std::optional<symbols::Symbol> besideIntrinsic(const std::string& name);
    Value valueOf(const symbols::Symbol& symbol);
    Value valueOf(const syntax::Expression& name);
    // Fails if a name in the tree means nothing in this scope. It reads no memory and needs no frame.
    void check(const syntax::Expression& node);

    // A derived type, or a structure or typedef of C.
    std::optional<symbols::Type> declaredType(const std::string& name);
    // A built-in one too, unless a variable has its name.
    bool isType(const std::string& name);

    // Of `name` or `name(...)`, if only the table of symbols has that name. It never serves for a name alone,
    // or a mistaken `step` would be the C library's.
    std::optional<BareSymbol> withoutDebugInformation(const syntax::Expression& node);
    Address addressOf(const BareSymbol& bare);

    // The value of a bound as a procedure declares it. Nothing if it may have changed since the call.
    std::optional<std::int64_t> unchanging(std::string_view text, const syntax::ScopingUnit& procedure);

    std::map<std::string, Value> loopVariables; // of the implied loops that are being run

private:
    Objects& objects_;
    Evaluation& evaluation_;
    std::vector<std::string> homes_; // the modules whose parameters are being computed
};

[[noreturn]] void noSymbol(const syntax::Expression& name);

} // namespace rankdbg::values
