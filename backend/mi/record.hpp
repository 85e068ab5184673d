// One line of GDB/MI output. Private to this layer, which turns records into the types of types.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::mi {

// A string, a tuple or a list. The last two are alike here, since GDB does not keep them apart.
struct Value {
    std::string name; // empty in a list of plain values
    std::string text;
    std::vector<Value> items;

    [[nodiscard]] const Value* find(std::string_view field) const;
    [[nodiscard]] std::optional<std::string> string(std::string_view field) const;
    [[nodiscard]] std::optional<int> number(std::string_view field, int base = 10) const;
    // The items of a field, or none if it is absent.
    [[nodiscard]] const std::vector<Value>& list(std::string_view field) const;
};

struct Record {
    enum class Kind { Result, Async, Console, Log };
    Kind kind = Kind::Result;
    std::optional<int> token;
    Value body; // its name is the class, such as "done" or "stopped"; a stream record has only text
};

// Gives nothing for the prompt and for lines that are not MI.
std::optional<Record> parseRecord(std::string_view line);

} // namespace rankdbg::mi
