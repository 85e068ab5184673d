// Runs a fuzz target on each line of a file, and on the same mutations of those lines every time.
#include "target.hpp"

#include <fstream>
#include <random>
#include <string>

int main(int argc, char** argv) {
    std::ifstream seeds(argc == 2 ? argv[1] : "");
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    int lines = 0;
    for (std::string seed; std::getline(seeds, seed); ++lines) {
        auto input = seed;
        for (int round = 0; round < 2000; ++round) {
            LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
            input = round % 4 == 0 || input.empty() ? seed : input;
            const auto piece = random() % 2 == 0 ? seed.substr(random() % seed.size(), random() % 4)
                                                 : std::string(1, static_cast<char>(random()));
            input.replace(random() % input.size(), random() % 3, piece);
        }
    }
    return lines > 0 ? 0 : 1;
}
