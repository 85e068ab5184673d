#include "checks/run/growth.hpp"

#include "runs/elements.hpp"

#include <algorithm>
#include <bit>

namespace rankdbg::check {

void Growth::add(double difference) {
    if (count_ == width_ * largest_.size()) {
        for (std::size_t at = 0; at < largest_.size(); ++at) {
            largest_[at] = 2 * at < largest_.size() ? std::max(largest_[2 * at], largest_[2 * at + 1]) : 0;
        }
        width_ *= 2;
    }
    auto& largest = largest_[count_++ / width_];
    largest = std::max(largest, std::bit_cast<std::int64_t>(difference));
}

std::string Growth::ofAllRanks() const {
    std::array<std::int64_t, 10> tenths{};
    for (std::size_t at = 0; at * width_ < count_; ++at) {
        std::ranges::for_each(std::span(tenths).subspan(at * width_ * tenths.size() / count_),
                              [&](std::int64_t& soFar) { soFar = std::max(soFar, largest_[at]); });
    }
    combineOverRanks(tenths, Op::Max, library.world);
    std::string text;
    for (const auto bits : tenths) {
        text += (text.empty() ? "" : ", ") + runs::rough(std::bit_cast<double>(bits));
    }
    return tenths.back() == 0
               ? ""
               : " The largest relative difference, up to the end of each tenth of the run: " + text + '.';
}

void combineOverRanks(std::span<std::int64_t> numbers, Op op, Word comm) {
    static const Word type = preload::resolve(library.constants.int64);
    unlockChecks();
    real<"PMPI_Allreduce">(library.constants.inPlace, numbers.data(), static_cast<int>(numbers.size()), type,
                           library.ops[static_cast<std::size_t>(op)], comm);
    lockChecks();
}

} // namespace rankdbg::check
