// The library's containers, on three ranks. Rank 2 is the odd one.
#include <array>
#include <list>
#include <map>
#include <mpi.h>
#include <string>
#include <tuple>
#include <valarray>
#include <vector>

struct Base {
    int id = 7;
};

class Mesh : public Base
{
  public:
    std::vector<double> x = std::vector<double>(50, 0.1);
    std::string name = "mesh";
};

static void advance(std::vector<int> &counts, int steps)
{
    for (int i = 0; i < steps; i++)
        counts[1] += 1; // ADVANCE
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    Mesh mesh;
    mesh.x[7] += rank == 2;
    std::vector<int> counts{rank, 0, 5}, empty;
    std::vector<std::vector<int>> rows{{1}, {2, 3}};
    rows[0].reserve(rank == 2 ? 8 : 1);
    std::vector<int> *row_pointer = rows.data();
    std::array<float, 2> pair{0.1F, rank == 2 ? 1.0F : 2.0F};
    std::map<int, double> table{{1, 0.1}};
    // Its one node leads back to itself.
    std::list<int> &ring = *new std::list<int>{1};
    ring.begin()._M_node->_M_next = ring.begin()._M_node;
    const double &seventh = mesh.x[7];
    [[maybe_unused]] auto tied = std::tie(rank);
    const int &second = counts[1];
    const bool &is_odd = rank == 2;
    struct {
        const int &number;
        int id;
    } view{counts[0], 1};
    // Its reference is not bound, as before a constructor has run.
    void *zeros[2] = {};
    auto *unbound = reinterpret_cast<decltype(view) *>(zeros);
    std::valarray<double> weights{1, rank == 2 ? 3.0 : 2.0};
    advance(counts, 5); // READY
    MPI_Finalize();
    return row_pointer == nullptr || pair[0] < 0 || seventh < is_odd ||
           view.number + second < unbound->id;
}
