// A loop over changing values of many types, and random expressions on them.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace rankdbg::test {

class RandomLoop {
public:
    static constexpr int places = 30;

    RandomLoop(bool fortran, unsigned seed) : fortran_(fortran), random_(seed) {}

    // Its loop has `places` statements in a row, each on a line of its own.
    [[nodiscard]] std::string source() const;
    [[nodiscard]] int firstLine() const;

    std::string condition(int depth = 2);
    std::string whole(int depth);
    std::string real(int depth);

private:
    // One of the forms. In it, I, R and L stand for an integer, a real and a condition.
    std::string choose(const std::vector<std::string>& forms, int depth);

    bool fortran_;
    std::mt19937 random_;
};

} // namespace rankdbg::test
