// The parsers, the outline and the evaluator's arithmetic, with no process.
#include "syntax/analysis.hpp"
#include "syntax/outline.hpp"
#include "values/arrays/statistics.hpp"
#include "values/fake_frame.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

TEST(Fortran, IsReadAsTheStandardSays) {
    const std::vector<std::pair<std::string, std::string>> rows = {
        {"-3**2", "-9"},
        {"2**3**2", "512"},
        {"2*-3", "-6"},
        {".not.9>8", ".FALSE."},
        {"010", "10"},
        {"0.1", "0.100000001"},
        {"1d-3", "0.001"},
        {"2>1.and.0<1", ".TRUE."},
        {"$rank.eq.0.and.3.eq.3", ".TRUE."},
        {"7/2 + 2**(-1)", "3"},
        {"'a' // \"b\" == 'ab  '", ".TRUE."},
        {"(1, 2)*(0, 1)", "(-2,1)"},
        {"z'ff'", "255"},
        {"(/ (i*i, i = 1, 3) /)", "(1, 4, 9)"},
        {"maxloc([1., 0./0., 3.], dim=1)", "3"},
        {"maxval([integer ::])", "-2147483648"},
        {"findloc([4, 5, 4], 4, back=.true.)", "(3)"},
        {"norm2([3d200, 4d200])", "4.9999999999999995e+200"},
        {"matmul(reshape([1, 2, 3, 4], [2, 2]), [1, 1])", "(4, 6)"},
        {"dot_product([(0, 1)], [(0, 1)])", "(1,0)"},
        {"pack([1, 2, 3], [.true., .false., .true.])", "(1, 3)"},
        {"transfer(1.0, 0)", "1065353216"},
        {"[huge(1d0), tiny(1d0), dble(epsilon(1.0))]",
         "(1.7976931348623157e+308, 2.2250738585072014e-308, 1.1920928955078125e-07)"},
        {"ibits(not(0_1), 1, 3)", "7"},
    };
    for (const auto& [expression, value] : rows) {
        EXPECT_EQ(FakeFrame().print(expression), value) << expression;
    }
}

TEST(Fortran, TakesWhatGdbAddsFromC) {
    const std::vector<std::pair<std::string, std::string>> rows = {
        {"(integer) 2.5", "2"},
        {"(integer) 2.5 ** 2", "4"},
        {"(integer) - 2.5", "-2"},
        {"(integer*1) 300", "44"},
        {"(real_8) 1 / 10", "0.10000000000000001"},
        {"(real(kind=8)) -1 / 10", "-0.10000000000000001"},
        {"(double precision) 1 / 10", "0.10000000000000001"},
        {"(real(8)) - 1", "7"},
        {"kind((complex*16) 1)", "8"},
        {"(logical) 7", ".TRUE."},
        {"(character) 65", "'A'"},
        {"(real*8 *) 16 + 1", "0x18"},
        {"sizeof(real*8) + sizeof(integer *) + sizeof(int)", "20"},
        {"~7", "-8"},
        {"7 & 3 | 8 ^ 1", "11"},
        {"1 + 2 & 6 == 2", "0"},
        {"(2 > 1) + (3 > 1)", "2"},
        {"0t10", "10"},
    };
    for (const auto& [expression, value] : rows) {
        EXPECT_EQ(FakeFrame().print(expression), value) << expression;
    }
}

TEST(Fortran, AMistakeNamesItsCause) {
    const std::vector<std::pair<std::string, std::string>> rows = {
        {"1 +", "a value is missing at its end"},
        {"a[1]", "an element is a(i)"},
        {"7 % 2", "mod(a, b)"},
        {"'abc", "lacks its closing '"},
        {"“abc”", "Type it again in ASCII"},
        {"1e300", "written with d"},
        {"(nothing) 1", "nothing stands where a cast has a type"},
        {"1.5 & 1", "& takes integer"},
        {"1/0", "Division by zero"},
        {"sqrt(2)", "sqrt takes real or complex, not integer(kind=4)"},
        {"sum([1], dims=1)", "Its arguments are: array dim? mask?"},
        {"1 = 2", "To compare, write =="},
        {std::string(100000, '('), "levels of operators"},
    };
    for (const auto& [expression, cause] : rows) {
        EXPECT_THAT(FakeFrame().print(expression), HasSubstr(cause));
    }
}

TEST(Arrays, AreReadOnlyWhereTheyAreNeeded) {
    const auto memory = std::make_shared<FakeMemory>();
    constexpr std::int64_t side = 40000; // 12.8 GB
    const values::Value array{values::Element::of(values::Category::Real, 8),
                              values::denseDimensions({side, side}, 8), memory, 4096};
    const auto row =
        values::section(array, {{values::Value::integer(2)}, {std::nullopt, side, 1, -side / 2}});
    EXPECT_EQ(row.bytes().size(), 16U);
    EXPECT_LT(memory->bytesRead, 32U);

    auto absurd = array;
    absurd.dimensions.back().extent = std::int64_t{1} << 50;
    EXPECT_THAT(symbols::attempt([&] { return absurd.bytes(); }).error().message, HasSubstr("are absurd"));
}

TEST(Statistics, KeepLargeIntegersExact) {
    const auto found =
        values::statisticsOf(values::Value::integers({9007199254740993LL, 9007199254740992LL}, 8), {});
    EXPECT_EQ(found.min, "9007199254740992");
    EXPECT_EQ(found.max, "9007199254740993");
}

TEST(Analysis, TellsConstantsSideEffectsAndBorrowings) {
    EXPECT_TRUE(syntax::isConstant("$rank == 2 .and. 1.5 > 1"));
    EXPECT_TRUE(syntax::isConstant("$rank % 2 == 0"));
    EXPECT_FALSE(syntax::isConstant("$rank == n"));
    EXPECT_FALSE(syntax::isConstant("$mine == 1"));
    EXPECT_FALSE(syntax::isConstant("*0x1000 == 1"));
    EXPECT_TRUE(syntax::assigns(syntax::parseC("a[i++] > (int)b").value()));
    EXPECT_TRUE(syntax::assigns(syntax::parseC("(j * (*p++).small) - (int (*)[3])b").value()));
    EXPECT_FALSE(
        syntax::assigns(syntax::parseC("static_cast<std::vector<int>*>(p)->size() == sizeof(int)").value()));
    const auto found = syntax::borrowingsIn("p[0]@n + @($rank - 1)(q[2])");
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].rank, "$rank - 1");
    EXPECT_EQ(found[0].expression, "q[2]");
}

TEST(Outline, ReadsFilesAsPeopleSaveThem) {
    const auto units = syntax::outlineOf(syntax::statementsOf(
        "\xEF\xBB\xBFMODULE m ! end module\r\n  USE a, ONLY: x => &\r\n! aside\r\n    & y, z\r\n"
        "  private; public :: f\r\n  type t\r\n    integer :: hidden\r\n  end type\r\ncontains\r\n"
        "#ifdef MPI\r\n  pure real(8) function f(n, comm) result(r)\r\n#else\r\n  function f(n) "
        "result(r)\r\n#endif\r\n"
        "    named: block\r\n      end = 1\r\n    endblock named\r\n  end\r\nend module",
        false));
    ASSERT_EQ(units.size(), 3U);
    EXPECT_THAT(units[0].uses.at(0).names, ElementsAre(Pair("x", "y"), Pair("z", "z")));
    EXPECT_TRUE(units[0].exports("f"));
    EXPECT_FALSE(units[0].exports("x"));
    EXPECT_FALSE(units[0].declarations.contains("hidden"));
    EXPECT_EQ(units[1].result, "r");
    EXPECT_EQ(std::pair(units[2].firstLine, units[2].lastLine), std::pair(15, 17));

    const auto fixed = syntax::outlineOf(syntax::statementsOf(
        "      SUBROUTINE S(A,\n     &  N)\nC     END\n\tREAL*8 A(0:N,\n\t1 *)\n  10  END\n", true));
    ASSERT_EQ(fixed.size(), 1U);
    EXPECT_EQ(fixed[0].declarations.at("a").shape, "0:n,*");
}

} // namespace
} // namespace rankdbg::test
