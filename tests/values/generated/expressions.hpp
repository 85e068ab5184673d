// Writes random Fortran expressions that the standard gives one value: none overflows, divides by zero or
// leaves an array's bounds. They have no more parentheses than precedence needs, and are spelled in many
// ways.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace rankdbg::test {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    // Both ends are included. The library's distributions differ between its versions.
    int between(int least, int most) {
        return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
    }
    bool chance(int percent) { return between(1, 100) <= percent; }
    template <class T>
    T among(const std::vector<T>& choices) {
        return choices.at(static_cast<std::size_t>(between(0, static_cast<int>(choices.size()) - 1)));
    }

private:
    std::mt19937 engine_;
};

enum class Sort { Integer, Real, Complex, Logical, Character };
using Shape = std::vector<int>;

constexpr int arrayExtent = 6;   // of every dimension
constexpr int largestDatum = 20; // in magnitude

// Something that a program has in scope.
struct Entity {
    std::string name;
    Sort sort = Sort::Integer;
    int kind = 4;            // or a string's length
    std::vector<int> lowers; // one for each dimension
    std::string after;       // the `%id` of cells(:)%id
    bool constant = false;
    bool openEnded = false; // assumed-size
};

struct Term {
    std::string text;
    int kind = 4;
    double bound = 0;      // of its magnitude
    int level = 10;        // of its outermost operator: the higher binds tighter
    bool constant = false; // the compiler folds it, and rounds a function better than the library does
};

class ExpressionWriter {
public:
    ExpressionWriter(Dice& dice, std::vector<Entity> entities)
        : dice_(dice), entities_(std::move(entities)) {}

    // Of any sort and shape.
    std::string any();

private:
    Term term(Sort sort, const Shape& shape, int depth);
    Term leaf(Sort sort, const Shape& shape, bool variable = false);
    Term literal(Sort sort);
    std::string subscript(int lower, int extent, bool openEnded);
    Term binary(const Term& left, const std::string& sign, const Term& right, int level);
    Term call(const std::string& name, const std::vector<Term>& arguments, int kind, double bound);
    Shape orScalar(const Shape& shape) { return dice_.chance(35) ? Shape() : shape; }

    Term arithmetic(Sort sort, const Shape& shape, int depth);
    Term reduction(Sort sort, const Shape& shape, int depth);
    Term rearrangement(Sort sort, const Shape& shape, int depth);
    Term inquiry();
    Term integer(const Shape& shape, int depth);
    Term real(const Shape& shape, int depth);
    Term complex(const Shape& shape, int depth);
    Term logical(const Shape& shape, int depth);
    Term character(const Shape& shape, int depth);

    Dice& dice_;
    std::vector<Entity> entities_;
};

} // namespace rankdbg::test
