// printf's conversions, and the differences between two arrays.
#include "present/breakpoint_script.hpp"
#include "session/data/array_difference.hpp"
#include "syntax/commands/printf_format.hpp"

#include <cmath>
#include <complex>
#include <cstring>
#include <gtest/gtest.h>

namespace rankdbg {
namespace {

std::string converted(std::string_view format, std::string_view value) {
    return parsePrintfFormat(format, 1).value().conversions.front().apply(value).value_or("error");
}

TEST(Printf, ConvertsValuesAsRanksPrintThem) {
    EXPECT_EQ(converted("%-4d", "12"), "12  ");
    EXPECT_EQ(converted("%x", "-1"), "ffffffff");
    EXPECT_EQ(converted("%lu", "-1"), "18446744073709551615");
    EXPECT_EQ(converted("%lld", "9223372036854775807"), "9223372036854775807");
    EXPECT_EQ(converted("%c", "65 'A'"), "A");
    EXPECT_EQ(converted("%d", ".TRUE."), "1");
    EXPECT_EQ(converted("%.2e", "1234.5"), "1.23e+03");
    EXPECT_EQ(converted("%f", "-inf"), "-inf");
    EXPECT_EQ(converted("%s", R"(0x4006 <name> "a\tb")"), "a\tb");
    EXPECT_EQ(converted("%s", R"("ab", 'c' <repeats 3 times>, '\000' <repeats 90 times>)"), "abccc");
    EXPECT_EQ(converted("%6s", "'it''s'"), "  it's");
    EXPECT_EQ(converted("%p", "0x0"), "(nil)");
}

TEST(Printf, NeverGuesses) {
    EXPECT_EQ(converted("%d", "{a = 1}"), "error");
    EXPECT_EQ(converted("%d", "nan"), "error");
    EXPECT_EQ(converted("%g", "<optimized out>"), "error");
    EXPECT_EQ(converted("%s", R"(0x4006 "abc"...)"), "error");
    EXPECT_EQ(converted("%s", "0x1 <error: Cannot access memory at address 0x1>"), "error");
}

template <class Number>
Difference between(const char* dtype, const std::vector<Number>& own, const std::vector<Number>& reference) {
    const auto bytes = [](const std::vector<Number>& numbers) {
        std::string text(numbers.size() * sizeof(Number), '\0');
        std::memcpy(text.data(), numbers.data(), text.size());
        return text;
    };
    ArrayDifference difference;
    difference.add(dtype, 0, bytes(own), bytes(reference));
    return difference.answer({dtype, {std::ssize(own)}, {10}, {-2}, true}, Rank{0}).difference.value();
}

TEST(ArrayDifference, IsOfValuesAndNotOfBytes) {
    EXPECT_EQ(between<double>("f8", {0.0, NAN, INFINITY}, {-0.0, -NAN, INFINITY}), Difference());
    EXPECT_EQ(between<double>("f8", {1, NAN}, {1, 2}), (Difference{0, 1, 1, "(8)"}));
    EXPECT_EQ(between<std::complex<float>>("c8", {{3, 4}}, {{0, 0}}),
              (Difference{0, 1, 0, "(10)", "5", "(10)"}));
    EXPECT_EQ(between<std::int64_t>("i8", {1, INT64_MAX}, {0, INT64_MIN}),
              (Difference{0, 2, 0, "(10)", "18446744073709551615", "(8)"}));
}

TEST(SavedBreakpoints, NeverTurnTextIntoACommand) {
    EXPECT_FALSE(commandThatSets({.location = "f", .condition = "n\nquit"}, RankSet()));
}

} // namespace
} // namespace rankdbg
