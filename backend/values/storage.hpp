// Which of a frame's variables holds an address, or points to it.
#pragma once

#include "values/objects.hpp"

#include <set>

namespace rankdbg::values {

struct Storage {
    std::string name;
    // The end of the whole variable, if the memory is its own. A pointer or a dummy says nothing reliable.
    std::optional<Address> end;
    std::optional<Element> element; // the number, logical or character at the address
    bool isPointer = false;         // the address is that of a pointer variable of C
    bool inRecord = false;
    bool named = false; // by the statement that the frame is at
};

struct StorageSearch {
    std::vector<Storage> found;
    bool complete = true; // every variable of the frame could be placed
};

// `words` are the names in the frame's statement. Pointers are followed only for those, since any other may
// be stale, and only those are sought outside the procedure.
StorageSearch findStorage(Objects& objects, Address address, const std::set<std::string>& words);

} // namespace rankdbg::values
