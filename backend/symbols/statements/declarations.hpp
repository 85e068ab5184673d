// What the entries of a Fortran procedure's variables tell about its lines.
#pragma once

#include "symbols/binary.hpp"

#include <set>

namespace rankdbg::symbols {

// Whether a compile unit's producer lists an option that optimises.
bool recordsOptimising(std::string_view producer);

struct Declarations {
    // `firstLine` is that of its first row: the header, or an OpenMP region's directive.
    Declarations(const Die& procedure, int firstLine);

    // Of the dummies and of the variables that need setting up, with their files. A plain scalar is left out:
    // an implicit one is "declared" in the statement that first uses it.
    std::set<std::pair<std::string, int>> lines;
    // Of those in inner blocks too. Among them are the names that ASSOCIATE gives.
    std::set<int> linesAtAnyDepth;
    // Where the blocks begin in which OpenMP shares out a loop that directly follows the directive.
    std::set<Address> sharedLoops;
    // How many explicit-shape dummies have a bound that the procedure works out as it starts.
    int computedShapes = 0;
    bool optimised = false;

private:
    void addBlock(const Die& block, int directiveLine, int depth);
};

} // namespace rankdbg::symbols
