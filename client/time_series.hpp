// One number over time: on each rank, or over all ranks where there are many. Its size is bounded, since
// neighbouring times come to share a sample.
#pragma once

#include "base/rank_set.hpp"

#include <cmath>

namespace rankdbg::client {

// The extremes and the sum are those of the finite numbers.
struct Sample {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    double sum = 0;
    std::int64_t finite = 0;
    std::int64_t notFinite = 0;

    void include(const Sample& other);
    [[nodiscard]] double mean() const { return sum / static_cast<double>(finite); }
};

class TimeSeries {
public:
    static constexpr int mostLines = 16;
    static constexpr std::int64_t mostSamples = 1024;

    explicit TimeSeries(const RankSet& ranks);

    // Times count from 1.
    void add(std::int64_t time, const RankSet& ranks, double number);
    void add(std::int64_t time, Rank rank, double number);

    // The rank of each line. Empty if one line stands for all.
    [[nodiscard]] const std::vector<Rank>& ranks() const { return ranks_; }
    [[nodiscard]] const std::vector<std::vector<Sample>>& lines() const { return lines_; }
    // Sample k holds the times from k * stride + 1 on.
    [[nodiscard]] std::int64_t stride() const { return stride_; }
    [[nodiscard]] std::int64_t lastTime() const { return lastTime_; }

private:
    void put(std::size_t line, std::int64_t time, double number, int weight);

    std::vector<Rank> ranks_;
    std::vector<std::vector<Sample>> lines_;
    std::int64_t stride_ = 1;
    std::int64_t lastTime_ = 0;
};

} // namespace rankdbg::client
