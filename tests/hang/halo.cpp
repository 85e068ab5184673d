// A halo exchange in a class, whose destructor waits. Rank 1 sends with the wrong tag.
#include <array>
#include <mpi.h>
#include <vector>

namespace mesh {

template <class T>
class Exchange {
public:
    Exchange(std::vector<T>& cells, int peer, int sendTag) {
        MPI_Irecv(&cells.front(), sizeof(T), MPI_BYTE, peer, 7, MPI_COMM_WORLD, &requests_.front());
        MPI_Isend(&cells.back(), sizeof(T), MPI_BYTE, peer, sendTag, MPI_COMM_WORLD, &sent()); // mark: send
    }
    ~Exchange() {
        MPI_Waitall(2, requests_.data(), MPI_STATUSES_IGNORE); // mark: wait
    }
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;

private:
    MPI_Request& sent() { return requests_.back(); }

    std::array<MPI_Request, 2> requests_{};
};

} // namespace mesh

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    std::vector<double> cells(10);
    { const mesh::Exchange exchange(cells, 1 - me, 7 + me); }
    MPI_Finalize();
}
