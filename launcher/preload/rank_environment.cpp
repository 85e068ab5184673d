#include "preload/rank_environment.hpp"

#include "rank_abi/rank_variables.hpp"

#include <cstdlib>

namespace rankdbg::preload {

bool readRankFromEnvironment(handshake::Introduction& introduction) {
    for (const auto& variables : handshake::rankVariables) {
        const char* rank = std::getenv(variables.rank);
        const char* size = std::getenv(variables.size);
        if (rank != nullptr && size != nullptr) {
            introduction.rank = static_cast<int>(std::strtol(rank, nullptr, 10));
            introduction.size = static_cast<int>(std::strtol(size, nullptr, 10));
            return true;
        }
    }
    return false;
}

} // namespace rankdbg::preload
