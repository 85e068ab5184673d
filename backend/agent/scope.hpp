// One frame of one rank, in which expressions are taken apart far enough to read them rightly and in bounded
// time. Each language has its own kind of scope; printing, paging and statistics work on either.
#pragma once

#include "agent/designator.hpp"
#include "agent/expression.hpp"
#include "agent/shared_types.hpp"

#include <map>

namespace rankdbg::agent {

struct Evaluation {
    mi::Context context;
    bool fortran = false;
    bool calls = false; // may it call the program's functions?
    std::optional<char> format;
    std::optional<mi::CodePoint> sharedAt; // where the frame stands, if ranks there may share types
};

// What a rank keeps from one evaluation to the next.
struct Workspace {
    mi::Gdb& gdb;
    SharedTypes& types;
    RankFacts facts;
    std::map<std::string, std::string> moduleVariables; // full names by bare ones: the search is slow
    unsigned scratch = 0;

    // A convenience variable that stays untouched for as long as an evaluation can need it.
    std::string scratchVariable();
};

// One subscript of an array or section.
struct Axis {
    std::int64_t first = 0;
    std::int64_t step = 1;
    std::optional<std::int64_t> extent; // unknown at the end of an assumed-size array
    bool fixed = false;                 // a section's single subscript, which is no dimension
    std::string member;                 // what comes before the subscript in C++, such as `._M_elems`
};

// A place along each dimension, from 0, in the order of the subscripts.
using Offsets = std::vector<std::int64_t>;

// What an expression denotes.
struct Item {
    std::string text;                  // as GDB can read it; for an array, what takes the subscripts
    std::string type;                  // for a Fortran array, its elements'; empty if it was not looked up
    std::optional<std::string> absent; // "not allocated" or "not associated"
    std::vector<Axis> axes;
    bool section = false;    // GDB cannot be trusted to read it as a whole
    std::vector<Part> rest;  // the `%b` of `a(:)%b`
    std::string dynamicType; // of a polymorphic array's elements
    mi::Address shift = 0;   // what GDB's address for an element lacks, if a stride is negative

    [[nodiscard]] bool isArray() const { return !axes.empty(); }
    [[nodiscard]] std::vector<Axis> dimensions() const;
    [[nodiscard]] Result<std::vector<std::int64_t>> shape() const;
};

std::int64_t elementCount(const std::vector<std::int64_t>& shape);
// Where the element with this number lies, counting in the order of memory.
Offsets offsetsOf(std::int64_t number, const std::vector<std::int64_t>& shape, bool fortran);
// The program's own subscripts for a place: "(2,0)" or "[0][2]".
std::string subscriptsOf(const Item& array, const Offsets& place, bool fortran);
// The first address in a value that GDB printed.
std::optional<mi::Address> addressIn(std::string_view value);

class Scope {
public:
    Scope(Workspace& workspace, Evaluation how) : workspace_(workspace), how_(how) {}
    virtual ~Scope() = default;

    // Neither calls a function nor assigns, except within a subscript.
    virtual Task<Result<Item>> find(std::string expression) = 0;
    // Like find, but also looks into containers.
    virtual Task<Result<Item>> findArray(std::string expression) { return find(std::move(expression)); }
    virtual Task<Result<Item>> element(Item array, Offsets place) = 0;
    // NumPy's name for the item's type, if it is a number.
    virtual Task<std::optional<std::string>> numberType(Item item) = 0;

    // GDB's own reading of a text.
    Task<Result<std::string>> evaluate(const std::string& text);
    // The same, in the format that the user asked for.
    Task<Result<std::string>> print(const std::string& text);
    Task<Result<std::string>> typeOf(const std::string& text, SharedTypes::Holds holdsForAll);
    Task<Result<std::int64_t>> integer(std::string text);
    Task<Result<mi::Address>> addressOf(std::string text);

    [[nodiscard]] const Evaluation& how() const { return how_; }
    [[nodiscard]] Workspace& workspace() const { return workspace_; }
    [[nodiscard]] mi::Gdb& gdb() const { return workspace_.gdb; }

private:
    Workspace& workspace_;
    Evaluation how_;
};

} // namespace rankdbg::agent
