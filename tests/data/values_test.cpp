// Values and arrays of real gfortran and g++ programs.
#include "data/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

class Values : public DataJob {
protected:
    // What holds at every level of optimisation.
    void expectFortranInMemory() {
        expectValues({
            {"near", "7"},
            {"DEEP + 1", "42"},
            {"shared", "error: Several modules have a \"shared\". Write one of left::shared, right::shared."},
            {"right::shared", "2"},
            {"pressure", "2.5"},
            {"Field(3,-1)", "-7"},
            {"field(1:2,0:)", "((1, 2) (11, 12))"},
            {"field(4,0)", "error: The index 4 is outside the bounds 0:3."},
            {"grid", "((1, 2, 3) (4, 5, 6))"},
            {"grid(0,:)", "(2, 5)"},
            {"line(10:1:-4)", "(100, 60, 20)"},
            {"word", "'it\\'s    '"},
            {"z", "(1.5,-2)"},
            {"waves(2:2)", "((3,4))"},
            {"yes", ".TRUE."},
            {"cells%id", "(1, 2, 3)"},
            {"cells(2)%w", "<not allocated>"},
            {"cells(3)%tag", "'third'"},
            {"cells",
             "(( id = 1, w = (1.5, 2.5), tag = <not allocated> ), "
             "( id = 2, w = <not allocated>, tag = <not allocated> ), ( id = 3, w = (7), tag = 'third' ))"},
            {"head%next%key", "9"},
            {"tail", "( key = 9, next = <not associated> )"},
        });
    }

    void expectCpp() {
        expectValues({
            {"numbers", "std::vector of length 3, capacity 3 = {1.5, 2.5, 3.5}"},
            {"names", R"(std::map with 2 elements = {[1] = "one", [2] = "two"})"},
            {"particles[1]", "{mass = 4, cell = {5, 6}}"},
            {"text", "\"hello\""},
            {"*owned", "5"},
            {"shared->mass", "4"},
            {"base->weight", "2.5"},
            {"*base", "(Derived) {<Base> = {id = 1}, weight = 2.5, secret_ = 3}"},
            {"p[0]@2", "{1.5, 2.5}"},
            {"matrix", "{{1, 2, 3}, {4, 5, 6}}"},
            {"many", "std::vector of length 10000000, capacity 10000000 = {7, 7,*"},
            {"many._M_impl._M_start[0]@10000000", "{7, 7,*"},
            {"mesh", "{size = 4, cells = {0, 0,*"},
        });
    }

    std::string python(const std::string& code) {
        const auto script = sandbox.write("check.py", "import numpy as np\n" + code);
        return io::capture(sandbox.command({"/usr/bin/python3", script}), std::chrono::minutes(1))
            .value()
            .out;
    }
};

TEST_F(Values, Fortran) {
    auto& job = start(program("values_fortran_O0"), 2);
    runTo(at("values.f90", "filled") + " if deep == 41 .and. text == 'deferred'");
    expectFortranInMemory();
    expectValues({
        {"odd", "(10, 30, 50, 70, 90)"},
        {"odd(size(odd))", "90"},
        {"never", "<not allocated>"},
        {"nowhere", "<not associated>"},
        {"nothing", "<not associated>"},
        {"allocated(never) .or. associated(nothing)", ".FALSE."},
        {"text", "'deferred'"},
        {"text(2:3)", "'ef'"},
        {"blank", "<not allocated>"},
        {"pool(:)%w", "error: Only one part*"},
        {"pool(2:2)", "(( id = 2, w = <not allocated>, tag = <not allocated> ))"},
        {"form", "( figure = ( sides = 4 ), edge = 2.5 )"},
        {"form%sides + form%edge", "6.5"},
        {"formless", "<not allocated>"},
        {"forms%edge", "(1.5, 2.5)"},
        {"forms(2)", "( figure = ( sides = 5 ), edge = 2.5 )"},
        {"any_real * 2", "5"},
        {"any_text", "'hello'"},
        {"any_shape%edge", "2.5"},
        {"any_wave", "(1,2)"},
        {"handle == &line", ".TRUE."},
        {"no_handle", "0x0"},
        {"any_flag", ".TRUE."},
        {"any_none", "<not allocated>"},
        {"any_row", "(1.5, 2.5, 3.5)"},
        {"big(9999998:)", "(1, 5, 1)"},
        {"/x line(1:2)", "(0xa, 0x14)"},
    });
    EXPECT_EQ(job.ask<reply::Values>("print big").groups.size(), 2U) << "cut values never merge";
    EXPECT_THAT(parts("info locals"),
                IsSupersetOf({"text = 'deferred'", "never = <not allocated>", "rank = 0"}));
    EXPECT_THAT(parts("info locals"), Not(Contains(StartsWith("."))));
    EXPECT_THAT(parts("expand --from 9999998 big"), ElementsAre("(9999999) = 5", "(10000000) = 1"));
    EXPECT_THAT(parts("expand cells(3)"), ElementsAre("id = 3", "w = (7)", "tag = 'third'"));
    EXPECT_EQ(variablesOf(job.must("expand cells(2:)%id")).front().groups.front().value->expression,
              "cells(2)%id");

    job.must("set var word = 'new'");
    job.must("set var field(0,0) = $rank + 0.5");
    expectValues({{"word", "'new     '"}, {"field(0,0)", "0.5"}});

    runTo("assumed");
    expectValues({
        {"row", "(2, 5)"},
        {"back", "(100, 70, 40, 10)"},
        {"back(1) + back(3)", "80"},
        {"back(1:2)", "(70, 40)"},
        {"flipped", "((6, 5, 4) (3, 2, 1))"},
        {"flipped(2,2)", "2"},
        {"name", "'new     '"},
    });
    EXPECT_EQ(summary(job.must("break explicit")), "0-1: " + at("values.f90", "explicit"));
    job.must("delete");
    job.go("finish");
    EXPECT_EQ(job.go("step"), "0-1 step " + at("values.f90", "explicit"));
    expectValues({{"u", "((3, 3, 3) (3, 3, 3))"}});

    job.must("break namesake if size(v) > 1");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("values.f90", "left-namesake"));
    expectValues({{"v", "((4, 3, 3) (3, 3, 3))"}});
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("values.f90", "right-namesake"));
    expectValues({{"v", "(10, 20, 30)"}});
}

TEST_F(Values, OptimisedFortran) {
    auto& job = start(program("values_fortran_O2"), 1);
    runTo("MPI_Barrier");
    job.must("up");
    expectFortranInMemory();
    expectValues({{"never", "<not allocated>"}, {"j", "<optimized out>"}});
    EXPECT_THAT(parts("expand field(:,1)"),
                ElementsAre("(0,1) = 10", "(1,1) = 11", "(2,1) = 12", "(3,1) = 13"));
}

TEST_F(Values, OfOneNameWithUnlikeTypesOnRanksAtOneInstruction) {
    auto& job = start(program("unlike"), 2);
    runTo(at("unlike.f90", "look"));
    EXPECT_EQ(job.print("who"), "0: 0; 1: 1");
    EXPECT_EQ(job.print("text"), "0: 'ab'; 1: 'wxyz'");
    EXPECT_EQ(job.print("list"), "0: (1, 2); 1: (3, 2, 1)");
    EXPECT_EQ(job.print("either"), "0: 7; 1: (3, 2, 1)");
}

TEST_F(Values, FortranArraysAcrossRanks) {
    auto& job = start(program("values_fortran_O0"), 3);
    runTo(at("values.f90", "filled"));
    const auto stats = job.ask<reply::Summaries>("stats field");
    EXPECT_EQ(stats.groups.at(1).value->statistics,
              (Statistics{12, "90", "112", "100.3", 1, 1, "(2,0)", "(3,1)"}));
    EXPECT_EQ(stats.statistics.value().max, "213");
    EXPECT_EQ(stats.statistics->firstNan, "(2,0) on rank 1");
    EXPECT_EQ(job.ask<reply::Summaries>("on 1 stats field(2,:)").statistics.value().firstNan,
              "(2,0) on rank 1");
    EXPECT_EQ(job.ask<reply::Summaries>("stats big").statistics,
              (Statistics{30000000, "1", "7", "1.0000005"}));
    EXPECT_THAT(summary(job.run("stats never")), HasSubstr("not allocated"));
    EXPECT_THAT(summary(job.run("stats cells")), HasSubstr("name a component"));
    EXPECT_EQ(summary(job.ask<reply::Compared>("compare residual").comparison.value().odd), "1: NaN");
    EXPECT_EQ(summary(job.must("group sick if residual /= residual")), "1: sick");

    EXPECT_EQ(job.ask<reply::Sections>("slice cube(2,:,1:4:2)").groups.front().value->array,
              (ArrayData{"i4", {3, 2}, {1, 1}, {1, 2}, true, {"2", "4", "6", "14", "16", "18"}}));
    EXPECT_EQ(job.ask<reply::Sections>("on 0 slice big").groups.front().value->array.step.front(), 4096);
    for (const char* dump : {"dump field f.npy", "on 2 dump field f.csv", "on 0 dump cube c.npy",
                             "on 0 dump waves w.csv", "on 1 dump big(9000001:) b.npy"}) {
        job.must(dump);
    }
    EXPECT_FALSE(job.run("dump cube c.csv").ok);
    EXPECT_THAT(summary(job.run("on 0 dump cube no/c.npy")), HasSubstr("No such file"));
    EXPECT_EQ(
        python(
            "f = np.load('f.2.npy'); b = np.load('b.npy')\n"
            "print(f.shape, f[3,0], (f == np.loadtxt('f.csv', delimiter=',')).all(), np.load('c.npy')[1,2,0],"
            " np.loadtxt('w.csv', dtype=complex)[1], b.shape, b[-2])"),
        "(4, 3) 193.0 True 6 (3+4j) (1000000,) 6.0\n");
}

TEST_F(Values, Cpp) {
    auto& job = start(program("values_cpp_O0"), 2);
    runTo(at("values.cpp", "filled"));
    expectCpp();
    EXPECT_EQ(job.print("alias"), "0-1: {4, 5, 6}");
    EXPECT_THAT(job.print("*wild"), HasSubstr("Cannot access memory"));
    EXPECT_EQ(job.ask<reply::Values>("print lengthy").groups.size(), 2U) << "they differ only after the cut";
    EXPECT_LT(job.print("rows").size(), 4000U);
    EXPECT_THAT(parts("info locals"), Contains("text = \"hello\""));

    EXPECT_THAT(parts("expand derived"), ElementsAre(StartsWith("Base"), "weight = 2.5", "secret_ = 3"));
    EXPECT_THAT(parts("expand names"), ElementsAre("[1] = \"one\"", "[2] = \"two\""));
    EXPECT_THAT(parts("expand shared#0"), ElementsAre("mass = 4", "cell = {...}"));
    EXPECT_THAT(parts("expand --from 9999999 many"), ElementsAre("[9999999] = 0"));
    EXPECT_EQ(job.ask<reply::Summaries>("stats many").statistics.value().min, "0");
    EXPECT_EQ(job.ask<reply::Summaries>("on 0 stats triple").statistics, (Statistics{3, "1", "3", "2"}));
    EXPECT_EQ(job.ask<reply::Summaries>("on 1 stats p[1]@2").statistics,
              (Statistics{2, "2.5", "4.5", "3.5"}));
    EXPECT_FALSE(job.run("stats *wild").ok);
    EXPECT_THAT(summary(job.run("stats p")), HasSubstr("p[0]@COUNT"));
    job.must("on 0 dump matrix m.npy");
    EXPECT_EQ(python("print(np.load('m.npy').tolist())"), "[[1, 2, 3], [4, 5, 6]]\n");
}

TEST_F(Values, OptimisedCpp) {
    start(program("values_cpp_O2"), 1);
    runTo(at("values.cpp", "filled"));
    expectCpp();
    runTo(at("values.cpp", "consumed"));
    expectValues({{"gone", "<optimized out>"}});
}

} // namespace
} // namespace rankdbg::test
