// The keys of a description's file, and the field that each one sets.
#pragma once

#include "scheduler/description.hpp"

#include <variant>

namespace rankdbg::launcher {

struct Key {
    std::string name; // with its table: "submit.command"
    std::variant<std::string*, bool*, Pattern*, Words*, std::vector<Words>*> field;
    std::optional<Words> placeholders; // absent where braces are plain text
    bool required = false;
};

// The keys that every description has.
std::vector<Key> keysOf(Description& description);
// Adds a rule to the description and gives its keys, if `table` is one whose name the file chooses, such as
// "cures.partition". Gives no keys for any other table.
std::vector<Key> keysOfRule(Description& description, const std::string& table);
// The tables that hold such rules.
Words ruleTables();

} // namespace rankdbg::launcher
