// Mistakes on the heap, in C++.
#include "cases.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace {

volatile double sink;

struct Cell {
    ~Cell() { sink = value; }
    double value = 0;
};

struct alignas(128) Wide {
    double value = 0;
};

} // namespace

CASE(indexesPast) {
    std::vector<double> u(1000); // names indexesPast
    u[999 + wrong] = 1;          // finds indexesPast: heap-overflow
}

CASE(keepsReference) {
    std::vector<double> u(2);
    const double* first = u.data();
    u.resize(100);                     // names keepsReference
    sink = wrong != 0 ? *first : u[0]; // finds keepsReference: use-after-free
}

CASE(deletesArray) {
    auto* u = new double[4];            // names deletesArray
    wrong != 0 ? delete u : delete[] u; // finds deletesArray: bad-free
}

CASE(deletesObjects) {
    auto* cells = new Cell[4];                  // names deletesObjects
    wrong != 0 ? delete cells : delete[] cells; // finds deletesObjects: bad-free
}

CASE(freesNew) {
    auto* one = new int;
    wrong != 0 ? free(one) : delete one; // finds freesNew: bad-free
}

CASE(losesObject) {
    auto cell = std::make_unique<Cell>(); // finds losesObject: leak warning
    (void)(wrong != 0 ? cell.release() : nullptr);
}

CASE(usesUnsetElement) {
    const std::unique_ptr<double[]> u(wrong != 0 ? new double[4] : new double[4]());
    sink = u[1] + 1; // finds usesUnsetElement: uninitialised
}

CASE(dividesByZero) {
    const std::vector<double> widths(2, 1 - wrong);
    sink = 1 / widths[0]; // finds dividesByZero: division-by-zero
}

CASE(keepsTheOperatorsPromises) {
    static std::map<int, std::string> names;
    for (int number = 0; number < 100000; ++number) {
        names[number % 5000] = std::string(40, 'x');
    }
    const auto wide = std::make_unique<Wide[]>(3);
    EXPECT(reinterpret_cast<std::uintptr_t>(wide.get()) % alignof(Wide) == 0);
    const volatile std::size_t huge = std::size_t{1} << 60U;
    EXPECT(new (std::nothrow) char[huge] == nullptr);
    bool thrown = false;
    try {
        delete[] new char[huge];
    } catch (const std::bad_alloc&) {
        thrown = true;
    }
    EXPECT(thrown);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
