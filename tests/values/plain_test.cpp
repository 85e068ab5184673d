// The numbers of C++ that are read without GDB.
#include "data/fixture.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

class PlainNumbers : public DataJob {
protected:
    // After a comma GDB evaluates it, and must agree.
    void expectBothWays(const std::vector<std::pair<std::string, std::string>>& rows) {
        for (const auto& [expression, value] : rows) {
            expectValues({{expression, value}, {"$", value}, {"0, " + expression, value}});
        }
    }
};

TEST_F(PlainNumbers, AreFoundByTheRulesOfCpp) {
    start(program("plain"), 1);
    runTo(mark("../values/plain.cpp", "method"));
    expectBothWays({
        {"i", "1"},
        {"count", "12"},
        {"hidden", "11"},
        {"left", "5"},
        {"right", "0.10000000000000001"},
        {"alias", "0.10000000000000001"},
        {"common", "7"},
        {"limit", "15"},
        {"ready", "true"},
        {"rows[i].size", "14"},
        {"this->last->Size", "8"},
        {"(*last).bits", "5"},
        {"last[0].size", "14"},
        {"level", "2"},
        {"shared", "21"},
        {"::count", "1"},
        {"solver::tolerance", "0.100000001"},
        {"Left::hidden", "6"},
        {"table[i][2]", "6"},
        {"table[0][3]", "4"},
    });
    expectValues({{"wide", "13"}, {"colour", "Grid::colour"}});
    runTo(mark("../values/plain.cpp", "namespace"));
    expectBothWays({{"level", "22"}, {"count", "1"}, {"tolerance", "0.100000001"}, {"grid.count", "12"}});
}

TEST_F(PlainNumbers, CostGdbNothing) {
    auto& job = start(program("plain"), 1);
    job.must("tbreak " + mark("../values/plain.cpp", "method"));
    job.go("continue");
    for (const std::string expression :
         {"hidden", "this->last->Size", "shared", "solver::tolerance", "table[i][2]", "left + 1"}) {
        job.must("print " + expression);
    }
    std::string log;
    for (const auto& file : std::filesystem::directory_iterator(sandbox.folder() + "/log")) {
        const auto name = file.path().filename().string();
        log += name.find("gdb") == std::string::npos ? "" : sandbox.read("log/" + name);
    }
    constexpr std::string_view evaluation = "_rankdbg['hold'](";
    ASSERT_NE(log.find(evaluation), std::string::npos);
    EXPECT_EQ(log.find(evaluation), log.rfind(evaluation)) << "only the sum is GDB's";
}

} // namespace
} // namespace rankdbg::test
