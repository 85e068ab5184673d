// Ranks of one program that stand at the same instruction see the same declarations. When they ask one GDB
// for the same type at once, only the first does. Nothing is kept afterwards, so nothing can go stale.
#pragma once

#include "mi/gdb.hpp"

#include <map>

namespace rankdbg::agent {

class SharedTypes {
public:
    // Whether a type holds for every rank. One with bounds or a length does not.
    using Holds = bool (*)(std::string_view type);

    explicit SharedTypes(mi::Gdb& gdb) : gdb_(gdb) {}

    Task<Result<std::string>> typeOf(mi::Context context, mi::CodePoint at, std::string text, Holds holds);

private:
    using Question = std::tuple<Place, mi::Address, std::string>;

    mi::Gdb& gdb_;
    std::map<Question, std::vector<Promise<std::optional<std::string>>>> waiting_;
};

} // namespace rankdbg::agent
