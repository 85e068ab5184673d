// Saved runs without MPI: elements, the size limit, streams of several ranks, and the stored format.
#include "runs/course.hpp"

#include <cmath>
#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::runs {
namespace {

using Kind = Verdict::Kind;
constexpr std::array doubles = {Stretch{Scalar::Real, 8}};

Data dataOf(const std::vector<double>& numbers) {
    return {{reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)}, doubles};
}

Verdict send(Course& course, std::uint64_t ordinal, const std::vector<double>& numbers,
             std::uint64_t channel = 7) {
    return course.note({.key = {channel, ordinal}}, dataOf(numbers),
                       [](std::int64_t at) { return std::to_string(at); });
}

class SavedRun : public testing::Test {
protected:
    SavedRun() {
        std::string pattern = testing::TempDir() + "rankdbg-run-XXXXXX";
        settings.folder = ::mkdtemp(pattern.data());
        EXPECT_EQ(writeIndex(settings.indexOf(0), homes), "");
    }
    ~SavedRun() override { std::filesystem::remove_all(settings.folder); }

    Course open(Settings::Mode mode, int rank = 0) {
        settings.mode = mode;
        settings.passes = mode == Settings::Mode::Save ? 0 : 1;
        return {settings, {rank, 2, homes[static_cast<std::size_t>(rank)]}};
    }

    Settings settings{.limit = UINT64_MAX};
    std::vector<Home> homes = {{5, 0}, {5, 1}};
};

TEST(Elements, NansAndZerosAreAlikeAndTheToleranceGoesByTheLargest) {
    const std::vector<double> was = {100, NAN, 0.0, 1, INFINITY};
    const std::vector<double> now = {100, -NAN, -0.0, 1.5, INFINITY};
    EXPECT_EQ(compareElements(dataOf(now), dataOf(was).bytes, 0.005, {}).count, 0);
    EXPECT_EQ(compareElements(dataOf(now), dataOf(was).bytes, 0.004, {}).count, 1);
    EXPECT_EQ(compareElements(dataOf(now), dataOf(was).bytes, 0, {{3, 4}}).count, 0);
    EXPECT_EQ(compareElements(dataOf({100, 1, 0, NAN, 1}), dataOf(was).bytes, 0.9, {}).count, 3);
}

TEST_F(SavedRun, RanksShareAFileAndMessagesSpanItsBlocks) {
    std::vector<double> large(100000);
    auto first = open(Settings::Mode::Save);
    auto second = open(Settings::Mode::Save, 1);
    for (std::uint64_t ordinal = 0; ordinal < 4; ++ordinal) {
        large.back() = static_cast<double>(ordinal);
        send(first, ordinal, large);
        send(second, ordinal, {1, 2, large.back()});
    }
    auto again = open(Settings::Mode::Compare); // neither has finished
    EXPECT_EQ(send(again, 3, large).kind, Kind::Same);
    EXPECT_EQ(send(again, 0, large).text, "1 of 100,000 doubles differs, element 99999: 3, was 0.");
    auto other = open(Settings::Mode::Compare, 1);
    EXPECT_EQ(send(other, 0, {1, 2, 0}).kind, Kind::Same);
}

TEST_F(SavedRun, BeyondTheLimitOnlySumsAreKept) {
    settings.limit = 100;
    std::vector<double> numbers(20, 1);
    auto saving = open(Settings::Mode::Save);
    for (std::uint64_t ordinal = 0; ordinal < 3; ++ordinal) {
        send(saving, ordinal, numbers);
    }
    EXPECT_THAT(saving.takeNews().at(0).text, testing::HasSubstr("cannot name the element"));
    settings.tolerance = 1e-6;
    auto again = open(Settings::Mode::Compare);
    EXPECT_EQ(send(again, 0, numbers).kind, Kind::Same);
    numbers[4] += 1e-9;
    EXPECT_EQ(send(again, 1, numbers).kind, Kind::Tolerated);
    numbers[4] = 2;
    EXPECT_THAT(send(again, 2, numbers).text,
                testing::StartsWith("Its 20 doubles differ. The sum is 21, was 20."));
}

// The sample is of drift.c on two ranks, so a change to the format or to a channel's name shows here.
TEST(SavedRunFormat, Version1Opens) {
    const Settings sample{
        .mode = Settings::Mode::Compare, .folder = RANKDBG_TEST_FOLDER "/version-1", .passes = 1};
    const std::array<std::uint64_t, 4> toRank1WithTag5 = {1, 's', 1, 5};
    const auto channel =
        hashOf({reinterpret_cast<const char*>(toRank1WithTag5.data()), sizeof toRank1WithTag5});
    Course course(sample, {0, 2});
    Record record{.key = {channel, 0}, .peer = 1, .tag = 5};
    EXPECT_EQ(course.note(record.named("send"), dataOf(std::vector(512, 0.25)), {}).kind, Kind::Same);
}

} // namespace
} // namespace rankdbg::runs
