// Members across arrays of structures, and values that go from rank to rank.
#include <array>
#include <mpi.h>
#include <vector>

struct Particle {
    char tag = 'p';
    double x = 0;
    std::array<int, 2> cell{};
};

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    std::vector<Particle> particles(1000);
    for (int i = 0; auto& particle : particles) {
        particle = {'p', 0.5 * i + me, {i, -i}};
        ++i;
    }
    const Particle* first = particles.data();
    double half = me + 0.5;
    half *= 2;      // mark: filled
    MPI_Finalize(); // mark: doubled
    return first->tag == 'p' && half > 0 ? 0 : 1;
}
