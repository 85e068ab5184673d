// Has GDB write one C or C++ value, and reads no more of it than is shown. What is left out is `...`.
#pragma once

#include "agent/evaluation/gdb_value_text.hpp"

namespace rankdbg::agent {

class GdbValueWriter {
public:
    GdbValueWriter(mi::Gdb& gdb, mi::Context context, std::optional<char> format)
        : gdb_(gdb), context_(context), format_(format) {}

    // The text is evaluated many times. `className` may be empty if it is not known.
    Task<Result<std::string>> write(std::string text, std::string className);
    // For a text with side effects. A value that is too large for GDB is an error.
    Task<Result<std::string>> writeOnce(std::string text, bool calls);

private:
    static constexpr int usualBudget = 200; // as GDB's `print elements`

    // The elements of an array or a contiguous container are `base[0]` and so on.
    struct Elements {
        std::string base;
        std::int64_t count = 0;
    };

    Task<Result<std::string>> probe(const std::string& text);
    Task<std::optional<Elements>> elementsOf(std::string text, bool orContainer);
    Task<Result<std::string>> writeElements(Elements elements);
    Task<std::vector<std::string>> firstNumbers(Elements elements);
    Task<Result<std::string>> writeMembers(std::string text);
    Task<std::string> writePart(std::string text, std::string className);

    mi::Gdb& gdb_;
    mi::Context context_;
    std::optional<char> format_;
    int budget_ = usualBudget; // counts elements and members over the whole value
};

} // namespace rankdbg::agent
