// The parts of the checks that need no process.
#include "agent/checks/float_operation.hpp"
#include "agent/checks/memory_watch.hpp"
#include "io/files.hpp"
#include "present/format_heap.hpp"
#include "rank_abi/heap_records.hpp"

#include <bit>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

namespace rankdbg::agent {
namespace {

// Each operand's lanes, by its text.
std::string verdictOn(const std::string& instruction,
                      const std::map<std::string, std::vector<double>>& values) {
    const auto operation = FloatOperation::parse("=> 0x1166 <main+30>:\t" + instruction);
    if (!operation) {
        return "unknown";
    }
    const auto fault =
        judgeOperation(*operation, [&](const FloatOperation::Operand& operand, int lane) -> std::uint64_t {
            const double value = values.at(operand.text).at(static_cast<std::size_t>(lane));
            return operation->doubles ? std::bit_cast<std::uint64_t>(value)
                                      : std::bit_cast<std::uint32_t>(static_cast<float>(value));
        });
    return fault ? std::string(check::nameOfKind(fault->kind)) + ": " + fault->text : "none";
}

TEST(FloatOperations, NameTheOperandsInTheProgramsOrder) {
    EXPECT_EQ(verdictOn("divsd  %xmm1,%xmm0", {{"$xmm0", {1.5}}, {"$xmm1", {0}}}),
              "division-by-zero: 1.5 / 0 gives Inf.");
    EXPECT_EQ(verdictOn("vsubsd %xmm2,%xmm1,%xmm0", {{"$xmm1", {INFINITY}}, {"$xmm2", {INFINITY}}}),
              "nan: Inf - Inf gives NaN.");
    EXPECT_EQ(
        verdictOn("mulss  0xe9c(%rip),%xmm0        # 0x2004 <big>", {{"$xmm0", {1e30}}, {"0x2004", {-1e30}}}),
        "overflow: 1e+30 * -1e+30 gives -Inf in single precision.");
    EXPECT_EQ(
        verdictOn("vfnmadd231sd %xmm2,%xmm1,%xmm0", {{"$xmm0", {3}}, {"$xmm1", {0}}, {"$xmm2", {INFINITY}}}),
        "nan: -0 * Inf + 3 gives NaN.");
    EXPECT_EQ(verdictOn("cvttsd2si %xmm0,%eax", {{"$xmm0", {3e9}}}),
              "overflow: The conversion of 3000000000 to a 32-bit integer overflows.");
    EXPECT_EQ(verdictOn("haddpd %xmm0,%xmm0", {}), "unknown");
}

TEST(FloatOperations, FindTheGuiltyLaneOfAVector) {
    EXPECT_EQ(verdictOn("vsqrtpd -0x20(%rsi,%rax,8),%ymm0",
                        {{"(long)(int)-0x20 + (long)$rsi + (long)$rax * (long)8", {1, NAN, 4, -9}}}),
              "nan: sqrt(-9) gives NaN.");
    EXPECT_EQ(verdictOn("vdivpd (%rdi){1to8},%zmm1,%zmm0{%k1}",
                        {{"0 + (long)$rdi + 0 * 1", {1e-10}}, {"$zmm1", {1, 1, 1, 1, 1, 1, 1, 1e300}}}),
              "overflow: 1e+300 / 1e-10 gives Inf.");
}

TEST(FloatOperations, PassOverAnOldNanButNotAnUnsetValue) {
    EXPECT_EQ(verdictOn("comisd %xmm1,%xmm0", {{"$xmm0", {NAN}}, {"$xmm1", {1}}}), "none");
    EXPECT_EQ(verdictOn("addsd  %xmm1,%xmm0",
                        {{"$xmm0", {2}}, {"$xmm1", {std::bit_cast<double>(heap::unsetPattern)}}}),
              "uninitialised: 2 + <unset> uses a value in heap memory that was never set.");
}

TEST(MemoryGroups, TakeTheLowestLimitAboveTheProcess) {
    const std::string mount = io::makeTemporaryFolder("groups").value();
    const auto write = [&](const std::string& path, const char* text) {
        std::filesystem::create_directories(std::filesystem::path(mount + path).parent_path());
        std::ofstream(mount + path) << text;
    };
    write("/job/step/memory.max", "max\n");
    write("/job/memory.max", "1048576\n");
    write("/memory/job/memory.limit_in_bytes", "4096\n");
    write("/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");

    const auto unified = MemoryGroup::of("0::/job/step\n", mount);
    EXPECT_EQ(unified.limit, 1048576);
    EXPECT_EQ(unified.killsFile, mount + "/job/memory.events");
    const auto old = MemoryGroup::of("5:cpu:/\n4:memory:/job/step\n0::/job/step\n", mount);
    EXPECT_EQ(old.limit, 4096);
    EXPECT_EQ(old.killsFile, mount + "/memory/job/step/memory.oom_control");
    EXPECT_EQ(MemoryGroup::of("", mount).limit, std::nullopt);
    std::filesystem::remove_all(mount);
}

TEST(HeapUses, PointOutOnlyARankThatIsFarAhead) {
    const auto use = [](std::int64_t bytes) {
        return HeapUse{bytes, 1, bytes, {}, {{{.function = "f"}, bytes, 1}}};
    };
    const auto others = RankSet::firstN(3);
    EXPECT_EQ(pointOutGrowth({{others, use(1 << 20)}, {RankSet(Rank{3}), use(1100 << 10)}}), std::nullopt);
    EXPECT_EQ(pointOutGrowth({{others, use(1 << 20)}, {RankSet(Rank{3}), use(3 << 20)}}),
              "The heap of rank 3 holds 3 MiB, against 1 MiB on the median rank. Most of that is from f.");
}

} // namespace
} // namespace rankdbg::agent
