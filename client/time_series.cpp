#include "client/time_series.hpp"

#include <algorithm>

namespace rankdbg::client {

void Sample::include(const Sample& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    sum += other.sum;
    finite += other.finite;
    notFinite += other.notFinite;
}

TimeSeries::TimeSeries(const RankSet& ranks)
    : ranks_(ranks.size() <= mostLines ? ranks.list() : std::vector<Rank>()),
      lines_(std::max<std::size_t>(ranks_.size(), 1)) {}

void TimeSeries::add(std::int64_t time, const RankSet& ranks, double number) {
    if (ranks_.empty()) {
        put(0, time, number, ranks.size());
    }
    for (std::size_t line = 0; line < ranks_.size(); ++line) {
        if (ranks.contains(ranks_[line])) {
            put(line, time, number, 1);
        }
    }
}

void TimeSeries::add(std::int64_t time, Rank rank, double number) {
    ranks_.empty() ? put(0, time, number, 1) : add(time, RankSet(rank), number);
}

void TimeSeries::put(std::size_t line, std::int64_t time, double number, int weight) {
    if (time < 1) {
        return;
    }
    lastTime_ = std::max(lastTime_, time);
    for (; (time - 1) / stride_ >= mostSamples; stride_ *= 2) {
        for (auto& samples : lines_) {
            std::vector<Sample> fewer((samples.size() + 1) / 2);
            for (std::size_t at = 0; at < samples.size(); ++at) {
                fewer[at / 2].include(samples[at]);
            }
            samples = std::move(fewer);
        }
    }
    auto& samples = lines_[line];
    const auto at = static_cast<std::size_t>((time - 1) / stride_);
    samples.resize(std::max(samples.size(), at + 1));
    samples[at].include(std::isfinite(number) ? Sample{number, number, number * weight, weight}
                                              : Sample{.notFinite = weight});
}

} // namespace rankdbg::client
