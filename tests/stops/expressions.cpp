// Standard containers whose operators the program never instantiates, and classes with operators of their
// own.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mpi.h>
#include <set>
#if __cplusplus >= 202002L
#include <span>
#endif
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// NOLINTBEGIN: the debugger reads what the program leaves unused.
struct Matrix {
    std::vector<double> cells = {1, 2, 3, 4, 5, 6};
    double& operator()(int row, int column) { return cells[static_cast<std::size_t>(3 * row + column)]; }
    double operator()(int row, int column) const { return cells[static_cast<std::size_t>(3 * row + column)]; }
};

struct FromOne : std::vector<int> {
    using std::vector<int>::vector;
    int& operator[](int index) { return data()[index - 1]; }
};

struct Particle {
    double mass;
    std::string name;
    double twice() const { return 2 * mass; }
};

int calls = 0;
double large[400][1000];

int next() {
    return calls++;
}

Particle made() {
    return {static_cast<double>(++calls), "made"};
}

double hypot(int sides) { // not the one of <cmath>
    return 100 + sides;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    std::string s = "hello";
    std::string same = "hello";
    std::string_view view = "help";
    const char* raw = "hello";
    std::vector<double> v = {1.5, 2.5, -4.0 - me};
    std::vector<double> none;
    std::vector<bool> flags = {false, true};
    std::vector<std::vector<int>> rows = {{1, 2}, {3}};
    std::vector<Particle> particles = {{1, "up"}, {4, "down"}};
    std::array<int, 2> two = {7, 8};
#if __cplusplus >= 202002L
    std::span<double> part(v.data(), 2);
    std::span<int, 2> both(two);
#endif
    std::deque<int> queue(300, 1);
    queue.push_front(5);
    queue.push_back(9);
    std::list<int> chain = {3, 4};
    std::set<int> primes = {2, 3, 5};
    std::map<int, std::string> names = {{1, "one"}, {2, "two"}, {-3, "minus"}};
    std::map<std::string, double> ages = {{"ann", 31}, {"bob", 42}, {"cy", 53}};
    std::map<std::string, std::vector<Particle>> species = {{"quarks", particles}};
    std::map<int, int, std::greater<>> falling = {{1, 10}, {2, 20}, {3, 30}};
    std::unordered_map<std::string, int> words = {{"a", 1}, {"b", 2}};
    std::unordered_map<long, long> squares;
    for (long n = -5; n < 300000; ++n) {
        squares.emplace(n, n * n);
    }
    auto it = v.begin() + 1;
    auto last = v.rbegin();
    auto link = chain.begin();
    auto entry = names.begin();
    auto word = words.find("b");
    auto owned = std::make_unique<Particle>(particles.back());
    Matrix M;
    const Matrix& fixed = M;
    FromOne counted = {10, 20};
    double zero = 0;
    double bad = zero / zero;
    float single = 2;
    double total = M(0, 0) + fixed(0, 0) + counted[1] + particles.front().twice() + hypot(1);
    auto add = [&total, &v, me](double more) {
        total += more + v.front() + me; // mark: lambda
    };
    total = 0.5;
    add(1); // mark: ready
    for (int i = 0; i < 6; ++i) {
        s = i == 4 ? "x" : "y";
        total += i; // mark: loop
    }
    MPI_Finalize();
}
// NOLINTEND
