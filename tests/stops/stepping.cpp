// Lines that call the standard library, some of which calls the program back.
#include <algorithm>
#include <functional>
#include <mpi.h>
#include <string>
#include <vector>

namespace {

double scaled(const std::vector<double>& values, const std::string& unit) {
    return values[0] * static_cast<double>(unit.size()); // mark: scaled
}

bool falling(double left, double right) { // mark: falling-header
    return left > right;                  // mark: falling
}

struct Grid {
    int operator()(int index) const {
        return 2 * index; // mark: grid
    }
};

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    std::vector<double> values = {3, 1};
    const Grid grid;
    values.push_back(values[0] + values.back()); // mark: push
    values[1] = scaled(values, "m");             // mark: call
    values.pop_back();
    values[1] = 1;
    std::sort(values.begin(), values.end(), falling);               // mark: sort
    std::for_each(values.begin(), values.end(), [](double& value) { // mark: each
        value += 1;                                                 // mark: lambda
    });                                                             // mark: lambda-end
    values[0] = grid(1);                                            // mark: accessor
    MPI_Finalize();                                                 // mark: finalize
}
