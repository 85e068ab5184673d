// Which stuck ranks hold each other up. The other stuck ranks only wait behind those, or for a rank that is
// gone.
#pragma once

#include "diagnosis/wait_graph.hpp"

namespace rankdbg::diagnosis {

class Cycles {
public:
    Cycles(const JobView& job, const WaitGraph& graph);

    // The ranks that wait for themselves, by way of others or not.
    [[nodiscard]] const RankSet& members() const { return members_; }
    // Whether each of the two waits for the other, by way of others or not.
    [[nodiscard]] bool together(int one, int other) const {
        return component_[static_cast<std::size_t>(one)] == component_[static_cast<std::size_t>(other)];
    }

private:
    std::vector<std::size_t> component_; // the strongly connected one, by rank
    RankSet members_;
};

} // namespace rankdbg::diagnosis
