// Every kind of C++ value. Built with -O0 and with -O2.
#include <array>
#include <map>
#include <memory>
#include <mpi.h>
#include <string>
#include <unistd.h>
#include <vector>

struct Base {
    virtual ~Base() = default;
    int id = 1;
};

class Derived : public Base {
public:
    double weight = 2.5;

private:
    [[maybe_unused]] int secret_ = 3;
};

struct Particle {
    double mass;
    int cell[2];
};

// Makes the compiler keep the object in memory.
template <class... T>
void keep(T&... objects) {
    for (const void* object : {static_cast<const void*>(&objects)...}) {
        asm volatile("" : : "r"(object) : "memory");
    }
}

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC builds this program
__attribute__((noipa)) int consume(int given) {
    [[maybe_unused]] const int gone = std::rand() + given; // NOLINT
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD); // mark: consumed
    return 1;
}

int counter = 0;

struct {
    int size = 4;
    double cells[1000000] = {};
} mesh;

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    std::vector<double> numbers = {1.5, 2.5, 3.5 + me};
    std::vector<int> many(10000000, 7);
    many.back() = me;
    std::vector<Particle> particles = {{1, {2, 3}}, {4, {5, 6}}};
    std::vector<std::vector<int>> rows(1000, std::vector<int>(1000));
    std::map<int, std::string> names = {{1, "one"}, {2, "two"}};
    std::array<float, 3> triple = {1, 2, 3};
    std::string text = "hello";
    std::string lengthy = std::string(300, 'a').replace(299, 1, 1, static_cast<char>('0' + me));
    auto owned = std::make_unique<int>(5);
    auto shared = std::make_shared<Particle>(particles[1]);
    Derived derived;
    Base* base = &derived;
    int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int(&alias)[3] = matrix[1];
    double* p = numbers.data();
    // What a vector looks like before its constructor has run.
    std::array<long, 3> noise = {0x10000, 0x7fff00000000, 0x7fff00000000};
    auto* wild = reinterpret_cast<std::vector<double>*>(&noise);
    keep(me, numbers, many, particles, names, triple, text, lengthy, owned, shared, base, matrix, p, wild);
    keep(rows, mesh);
    MPI_Barrier(MPI_COMM_WORLD); // mark: filled
    keep(me, numbers, many, particles, names, triple, text, lengthy, owned, shared, base, alias, p, wild);
    try {
        throw consume(argc); // mark: throw
    } catch (int) {
        counter += me; // mark: count
    }
    getppid();      // mark: syscall
    MPI_Finalize(); // mark: finalize
}
