// Reading the program's files, with a job and without; and what a window asks of arrays and watches.
#include "support/debugger.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

std::string inTiles(const std::string& name) {
    return mark("tiles.f90", name);
}

// "name of owner at file:line; ..."
std::string listed(const event::CommandResult& result) {
    Words entries;
    for (const auto& symbol : replyOf<reply::Symbols>(result).symbols) {
        entries.push_back(fmt::format("{} of {} at {}:{}", symbol.name, symbol.owner.value_or("-"),
                                      baseName(symbol.path), symbol.line));
    }
    return join(entries, "; ");
}

std::string definition(Debugger& job, const std::string& name, const std::string& path,
                       const std::string& place, bool member = false) {
    return listed(
        job.request(fmt::format(R"("request":"definition","text":"{}","path":"{}/{}","line":{},"member":{})",
                                name, sourceFolder, path, split(place, ':').back(), member)));
}

TEST(Browsing, AFortranProgramIsReadWithoutAJob) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--browse", "--submit", "slurm", "-n", "4", program("tiles")});
    const std::string file = "tests/programs/tiles.f90";
    EXPECT_EQ(replyOf<reply::Files>(job.request(R"("request":"files")")).paths,
              Words{sourceFolder + ('/' + file)});
    EXPECT_EQ(listed(job.request(R"("request":"symbols","text":"FWH")")),
              "fill_with_halo of mesh_data at " + inTiles("fill"));
    EXPECT_EQ(listed(job.request(R"("request":"symbols","text":"copy")")), "") << "gfortran's own";
    EXPECT_EQ(definition(job, "MESH", file, inTiles("cycle")), "mesh of mesh_data at " + inTiles("mesh"));
    EXPECT_EQ(definition(job, "rho", file, inTiles("cycle"), true), "rho of patch at " + inTiles("rho"));
    EXPECT_EQ(definition(job, "j", file, inTiles("cycle")), "j of tiles at " + inTiles("declared"));
    EXPECT_THAT(listed(job.request(R"("request":"globals")")), HasSubstr("cycles of mesh_data"));

    const auto found = [&](const std::string& more) {
        return replyOf<reply::Matches>(job.request(R"("request":"search",)" + more)).matches.size();
    };
    EXPECT_EQ(found(R"("text":"CYCLES")"), 6U);
    EXPECT_EQ(found(R"("text":"cycles","whole_words":true)"), 3U);
    EXPECT_EQ(found(R"("text":"CYCLES","match_case":true)"), 0U);
    EXPECT_EQ(job.run("print 1").errorKind, ErrorKind::NotStarted);
    EXPECT_EQ(sandbox.processes().size(), 1U);
}

TEST(Browsing, NamesAreFoundAcrossLanguagesAndInALaunchLine) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--browse", "mpirun", "-n", "2", product("rankdbg-example")});
    EXPECT_THAT(definition(job, "relax", "examples/heat.f90", mark("heat.f90", "call-relax")),
                HasSubstr("relax of - at stencil.cpp"));
    EXPECT_THAT(listed(job.request(R"("request":"symbols","text":"field::at")")),
                testing::StartsWith("at of stencil::Field at stencil.cpp"));
}

TEST(Browsing, SubmodulesUnlinkedModulesAndAProgramCalledMainAreKnown) {
    const Sandbox sandbox;
    sandbox.write("parts.f90", R"(module parent
  interface
    module subroutine advance()
    end subroutine
  end interface
end module
submodule (parent) part
  integer :: hidden = 5
contains
  module subroutine advance()
    hidden = hidden + 1
  end subroutine
end submodule
program main
  use parent
  call MPI_Init(ierr)
  call advance()
  call MPI_Finalize(ierr)
end
)");
    sandbox.write("kinds.f90", "module kinds\n  integer, parameter :: dp = 8\nend module\n");
    sandbox.write("tool.f90", "program tool\nend\n");
    ASSERT_EQ(io::capture(sandbox.command({"mpif90", "-g", "parts.f90"}), std::chrono::minutes(1))
                  .value()
                  .exit.code,
              0);
    Debugger job(sandbox, {"--batch", "-n", "1", "./a.out"});
    job.start();
    EXPECT_THAT(listed(job.request(R"("request":"symbols","text":"advance")")), HasSubstr("parts.f90:10"));
    EXPECT_EQ(listed(job.request(R"("request":"symbols","text":"main")")), "main of - at parts.f90:14");
    EXPECT_EQ(listed(job.request(R"("request":"symbols","text":"kinds")")), "kinds of - at kinds.f90:1");
    EXPECT_EQ(listed(job.request(R"("request":"symbols","text":"tool")")), "") << "another program";
    const auto globals = replyOf<reply::Symbols>(job.request(R"("request":"globals")")).symbols;
    EXPECT_EQ(job.print(globals.at(0).expression.value()), "0: 5");
}

TEST(Browsing, ACommonBlockIsReadInAnyFrameByEachOfItsNames) {
    const Sandbox sandbox;
    sandbox.write("old.f", R"(      program old
      include 'mpif.h'
      interface
        subroutine in_c() bind(c)
        end subroutine
      end interface
      call MPI_Init(ierr)
      call fill
      call again
      call other
      call in_c
      call MPI_Finalize(ierr)
      end
      subroutine fill
      common /grid/ n, m
      common loose
      n = 3
      m = 4
      loose = 5
      end
      subroutine again
      common /grid/ n, m
      n = n + m
      end
      subroutine other
      common /grid/ m, k
      print *, m, k
      end
)");
    sandbox.write("in_c.c", "volatile int calls;\nvoid in_c(void) {\n  ++calls;\n}\n");
    // gfortran gives the blocks of an inlined procedure no location.
    for (const auto* level : {"-O0", "-O2"}) {
        ASSERT_EQ(io::capture(sandbox.command({"mpif90", "-g", level, "-fno-inline", "old.f", "in_c.c"}),
                              std::chrono::minutes(1))
                      .value()
                      .exit.code,
                  0);
        Debugger job(sandbox, {"--batch", "-n", "1", "./a.out"});
        job.start();
        job.must("break in_c");
        job.must("continue");
        Words read;
        for (const auto& symbol : replyOf<reply::Symbols>(job.request(R"("request":"globals")")).symbols) {
            read.push_back(symbol.owner.value_or("") + symbol.name + ' ' +
                           job.print(symbol.expression.value()));
        }
        EXPECT_THAT(read, testing::UnorderedElementsAre("/grid/n 0: 7", "/grid/m 0: 4", "/grid/m 0: 7",
                                                        "/grid/k 0: 4", "//loose 0: 5", "calls 0: 0"))
            << level;
    }
}

TEST(Browsing, ARequestOutOfTurnIsAnsweredEvenAtTheEnd) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--browse", "-n", "1", product("rankdbg")});
    job.send(R"({"id":900,"request":"files","overtake":true})");
    job.must("quit");
    job.wait();
    EXPECT_EQ(std::ranges::count(job.all<event::CommandResult>(), 900, &event::CommandResult::id), 1);
}

TEST(Browsing, AProgramThatCannotBeReadSaysWhy) {
    const Sandbox sandbox;
    const auto failure = [&](const std::string& path) {
        Debugger job(sandbox, {"--browse", "-n", "1", path});
        return job.request(R"("request":"files")").error.value_or("");
    };
    EXPECT_THAT(failure(program("ring_nodebug")), HasSubstr("-g"));
    EXPECT_THAT(failure("./no-such-program"), HasSubstr("no-such-program"));
}

TEST(Browsing, ARequestOvertakesOneThatWaits) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--batch", "-n", "1", program("ring"), "forever"});
    job.start();
    job.send(R"({"id":900,"command":"continue"})");
    EXPECT_THAT(listed(job.request(R"("request":"symbols","text":"square","overtake":true)")),
                testing::StartsWith("square of - at ring.c"));
    EXPECT_EQ(std::ranges::count(job.all<event::CommandResult>(), 900, &event::CommandResult::id), 0);
}

class Tiles : public testing::Test {
protected:
    void SetUp() override {
        job.start();
        job.must("break " + inTiles("cycled"));
        job.must("continue");
    }

    ArraySection section(int rank, const std::string& expression, const std::string& view) {
        return replyOf<reply::Sections>(
                   job.request(fmt::format(R"("request":"slice","ranks":"{}","expression":"{}","view":{})",
                                           rank, expression, view)))
            .groups.at(0)
            .value.value();
    }

    Sandbox sandbox;
    Debugger job{sandbox, {"--batch", "--grace", "30000", "-n", "4", program("tiles"), "stale"}};
    std::string rho = "mesh%blocks(b)%rho";
};

TEST_F(Tiles, AViewChoosesAPlaneOrGivesAShape) {
    EXPECT_EQ(join(section(0, rho, R"({"axes":[1,2],"from":[5,3,1]})").array.values, " "),
              "20305 20405 30305 30405");
    const auto shaped = section(0, "flat", R"({"shape":["ni","nj"],"from":[2,2]})");
    EXPECT_EQ(join(shaped.array.values, " "), "11 12");
    EXPECT_THAT(shaped.view.value().whole.shape, testing::ElementsAre(4, 3));
    EXPECT_THAT(summary(job.request(R"("request":"slice","expression":"flat","view":{"shape":["5","5"]})")),
                HasSubstr("25"));

    const auto found = replyOf<reply::Summaries>(
        job.request(R"("request":"stats","ranks":"2","locate":true,"expression":")" + rho + '"'));
    EXPECT_EQ(found.groups.at(0).value.value().landmarks, (Landmarks{0, 89, 2 + 6 * (1 + 5 * 2)}));
}

TEST_F(Tiles, SeamsTellAStaleHaloFromAGoodOne) {
    const auto grid = replyOf<reply::Grid>(job.request(R"("request":"grid")")).groups;
    EXPECT_EQ(grid.at(1).value.value(), (GridPlace{{2, 2}, {0, 1}}));
    const auto seams = [&](int rank) {
        return section(rank, rho, R"({"halo":[1,1,1,1,0,0]})").view.value().seams;
    };
    EXPECT_EQ(seams(1).at(1).halo, seams(3).at(0).edge);
    const auto stale = seams(3).at(0).halo.at(0);
    const auto edge = seams(1).at(1).edge.at(0);
    EXPECT_THAT(stale, testing::ElementsAre(edge.at(0), testing::Ne(edge.at(1)), edge.at(2)));
}

TEST_F(Tiles, OnlyAWatchThatOptsInCallsTheProgram) {
    job.must("display twice_cycles()");
    EXPECT_THAT(job.watch("twice_cycles()"), HasSubstr("cannot call"));
    job.must("display --calls twice_cycles()");
    EXPECT_EQ(job.watch("twice_cycles()"), "0-3: 2");
    job.must("continue");
    EXPECT_EQ(job.watch("twice_cycles()"), "0-3: 4");

    const auto values =
        variablesOf(job.request(R"j("request":"inspect","expressions":["mesh%dt","twice_cycles()"])j"));
    EXPECT_EQ(values.at(0).groups.at(0).value.value().type, "real(kind=8)");
    EXPECT_THAT(summary(values.at(1).groups), HasSubstr("cannot call"));
}

TEST_F(Tiles, KillKeepsTheSessionForARestart) {
    job.must("kill");
    EXPECT_EQ(job.status(), "0-3: exited");
    EXPECT_TRUE(eventually([&] { return sandbox.pidsOf("tiles").empty(); }));
    job.must("restart");
    job.must("continue");
    EXPECT_EQ(job.print("cycles"), "0-3: 1");
}

} // namespace
} // namespace rankdbg::test
