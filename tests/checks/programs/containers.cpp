// Buffers that C++ keeps in containers and members.
#include "cases.h"

#include <array>
#include <complex>
#include <memory>
#include <vector>

namespace {

class Field {
public:
    void share() {
        MPI_Bcast(cells_.data(), 2, wrong != 0 ? MPI_DOUBLE : MPI_FLOAT, 0,
                  WORLD); // finds member: type-mismatch
    }

private:
    std::vector<int> unused_ = std::vector<int>(4);
    std::vector<float> cells_ = std::vector<float>(8);
};

} // namespace

CASE(member) {
    Field().share();
}

CASE(vector) {
    std::vector<double> values(5);
    MPI_Bcast(values.data(), 5 + wrong, MPI_DOUBLE, 0, WORLD); // finds vector: buffer-size
}

CASE(array) {
    std::array<std::complex<double>, 2> values{};
    MPI_Bcast(values.data(), 4 + wrong, MPI_DOUBLE, 0, WORLD); // finds array: buffer-size
}

CASE(grown) {
    std::vector<int> values(4);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(values.data(), 4, MPI_INT, 0, WORLD, &request); // names grown
    if (wrong == 0) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    values.resize(1000); // finds grown: buffer-in-use
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
