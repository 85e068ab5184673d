// What GDB accepts in a Fortran frame beyond the standard, and variables that go between the languages.
#include "data/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class GdbDialect : public DataJob {
protected:
    Debugger& inFortran() {
        auto& job = start(program("dialect"), 1);
        runTo(mark("../values/dialect.f90", "inner"));
        return job;
    }
};

TEST_F(GdbDialect, CastsAndPointers) {
    auto& job = inFortran();
    expectValues({
        {"(real*8) i / 2", "3.5"},
        {"(real(kind(x))) i / 2", "3.5"},
        {"(real(i)) - 1", "6"},
        {"(i) - 1 + (i*2) & 15", "4"},
        {"(integer) -x", "-2"},
        {"(pair) one", "( id = 5, weight = 0.5 )"},
        {"*(integer*8 *) &wide", "1099511627776"},
        {"*(integer_8 *) loc(wide)", "1099511627776"},
        {"*(type(pair) *) loc(one)", "( id = 5, weight = 0.5 )"},
        {"((pair *) &one)%id", "5"},
        {"*(integer *) &line@3", "(10, 20, 30)"},
        {"*(character *) &word@3", "'hel'"},
        {"*((integer *) &line + 1)", "20"},
        {"*(&line(4) - 1)", "30"},
        {"&line(3) - &line(1)", "2"},
        {"*&line", "(10, 20, 30, 40, 50)"},
        {"*loc(i) + *p", "16"},
        {"*(void *) &i", "error: The type of its target is unknown.*"},
        {"(integer *) line", "error: Only one address can be cast*"},
        {"sizeof(pair) + sizeof i", "12"},
    });
    job.must("set var *(integer *) &line = 11");
    job.must("set $at = &line(1)");
    expectValues({{"*$at + *($at + 1)", "31"}});
    EXPECT_THAT(job.print("&inner"), HasSubstr(" <inner>"));
}

TEST_F(GdbDialect, VariablesOfCallersAndOfC) {
    auto& job = inFortran();
    job.must("set var inner::i = 8");
    expectValues({
        {"i + dialect::outer + shapes::level", "16"},
        {"doubled::z", "error: It depends on the frame of doubled, which is on no thread."},
        {"inner::nothing", "error: No symbol \"nothing\" in inner.*"},
        {"camelCase + numbers(1)", "16"},
        {"*cursor + *(cursor + 2)", "10"},
        {"*(*(integer **) &cursor)", "4"},
        {"*chosen", "( depth = 2, scale = 1.5, flags = 5, shift = -3 )"},
        {"chosen%scale", "1.5"},
        {"((Settings *) loc(settings))%depth", "2"},
        {"colour == Green", ".TRUE."},
        {"twice(4) + *second()", "13"},
    });
}

TEST_F(GdbDialect, ASymbolWithoutDebugInformationNeedsACast) {
    auto& job = inFortran();
    job.must("set var (integer) errno = 34");
    expectValues({
        {"(integer) errno", "34"},
        {"(integer) bareNumber + (real*8) bareReal", "78.25"},
        {"*(integer *) &bareNumber", "77"},
        {"(integer) __shapes_MOD_level", "3"},
        {"(real*8) bareSum(i, &x)", "9.75"},
        {"(real*8) bareNumber", "error: barenumber has 4 bytes, and so is no real(kind=8)."},
        {"bareNumber", "error: No symbol*"},
    });
    const auto location = mark("../values/dialect.f90", "after");
    job.must("break " + location + " if (integer) bareNumber == 77 .and. colour == Green");
    EXPECT_THAT(job.go("continue"), HasSubstr("breakpoint"));
}

TEST_F(GdbDialect, RegistersAndConvenienceFunctions) {
    auto& job = inFortran();
#ifdef __x86_64__
    job.must("set var $xmm7%v2_double(1) = x");
#endif
    expectValues({
        {"$_siginfo%si_signo + 1", "6"},
        {"$_siginfo%si_signo", "5"},
        {"$_siginfo + 1", "error: Only a number*"},
        {"$_isvoid($nothing)", "1"},
        {"$_strlen(word) + $_streq(word, 'hello')", "6"},
        {"$_caller_is('dialect')", "1"},
        {"$_as_string(i)", "'7'"},
        {"$_cimag(z)", "4"},
#ifdef __x86_64__
        {"$xmm7%v2_double(1) * 2", "5.5"},
        {"$eflags & 512", "512"},
#endif
        {"($sp + 8) - $sp", "8"},
        {"$sp + 8", "0x*"},
    });
}

TEST_F(GdbDialect, FunctionsGiveComplexNumbersAndDerivedTypes) {
    inFortran();
    expectValues({
        {"doubled((1, -2))", "(2,-4)"},
        {"turned(2.0)", "(-2,2)"},
        {"paired(3)", "( id = 3, weight = 0.5 )"},
        {"along(x)%y", "-2.75"},
        {"blend(3)", "( x = 0.25, n = (3, -3) )"},
        {"cube(4)", "( sides = (1.5, 1.5, 1.5), id = 4 )"},
        {"filled(4)%items", "(4, 8)"},
        {"lowest()", "41"},
        {"tagged()", "error: rankdbg cannot fetch a result*"},
#ifdef __x86_64__
        {"tenth()", "0.100000000000000000001"},
        {"third()", "error: rankdbg cannot fetch a result*"},
#endif
    });
}

TEST_F(GdbDialect, AVariableOutlivesAnAssignmentInCThatDoesNotRun) {
    auto& job = inFortran();
    job.must("set $n = 5");
    job.must("set $m = 1");
    job.must("set $a = line(1:2)");
    job.must("set $p = &i");
    runTo(mark("../values/dialect_c.c", "look"));
    for (const std::string name : {"$n", "$a"}) {
        EXPECT_FALSE(job.run("set " + name + " = nothing").ok);
        job.must("whatis " + name + " = 1");
        job.must("print 0 && (" + name + " = 1)");
    }
    job.must("set $m += 2");
    job.must("set var *(int *) $p = 9");
    job.must("up");
    expectValues({{"$n", "5"}, {"$a", "(10, 20)"}, {"$m", "3"}, {"*$p", "9"}});
    job.must("down");
    job.must("set $a = 2.5");
    job.must("set $n = $n + 1");
    job.must("up");
    expectValues({{"$a + $n", "8.5"}});
    job.must("set $a = 'kept'");
    job.must("down");
    EXPECT_FALSE(job.run("set $a = nothing").ok);
    expectValues({{"$a", "\"kept\""}});
}

} // namespace
} // namespace rankdbg::test
