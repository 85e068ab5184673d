// Each rule of the checks, by a faulty and a correct run of a program in programs/, whose comments say what
// must be found where.
#include "base/text.hpp"
#include "io/files.hpp"
#include "support/debugger.hpp"

#include <filesystem>
#include <gmock/gmock.h>
#include <regex>

namespace rankdbg::test {
namespace {

struct Expectation {
    std::string kind;
    Severity severity = Severity::Error;
    std::string place;
    std::string related;
};

std::map<std::string, Expectation> expectationsIn(const std::string& file) {
    const auto source = io::readFile(std::string(sourceFolder) + "/tests/checks/programs/" + file).value();
    const auto lines = split(source, '\n');
    const std::regex comment(R"((?:finds (\w+): ([a-z-]+)( warning)?( in MPI_Finalize)?|[/!,] names (\w+)))");
    std::map<std::string, Expectation> cases;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        auto first = at; // of the call
        while (first > 0 && lines[first - 1].ends_with(',')) {
            --first;
        }
        const std::string line(lines[at]);
        const auto place = file + ':' + std::to_string(first + 1);
        for (std::sregex_iterator match(line.begin(), line.end(), comment); match != std::sregex_iterator();
             ++match) {
            if ((*match)[5].matched) {
                cases[(*match)[5]].related = place;
                continue;
            }
            auto& one = cases[(*match)[1]];
            one.kind = (*match)[2];
            one.severity = (*match)[3].matched ? Severity::Warning : Severity::Error;
            one.place = (*match)[4].matched ? mark("../checks/programs/cases.h", "finalize") : place;
        }
    }
    return cases;
}

struct Subject {
    std::string program;
    std::string source;
    bool ofMemory = false;
};

void PrintTo(const Subject& subject, std::ostream* out) {
    *out << subject.program;
}

class Rules : public testing::TestWithParam<Subject> {
protected:
    void SetUp() override {
        sandbox.environment["OMPI_MCA_odls_base_sigkill_timeout"] = "0"; // or each case ends a second later
        if (!std::filesystem::exists(path_)) {
            GTEST_SKIP() << "That MPI is not installed.";
        }
    }

    Words arguments(const Words& more) const {
        Words words = {"--check-mpi", "-n", "3", path_};
        words.insert(words.begin(), GetParam().ofMemory ? 1 : 0, "--check-memory");
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    static void start(Debugger& job) {
        job.start();
        if (GetParam().ofMemory) {
            job.must("catch nan");
        }
    }

    Sandbox sandbox;

private:
    std::string path_ = std::string(buildFolder) + "/tests/checks/check_" + GetParam().program;
};

TEST_P(Rules, LeaveCorrectCodeAlone) {
    Debugger job(sandbox, arguments({}));
    start(job);
    EXPECT_EQ(job.go("continue"), "0-2 exited 0") << job.transcript();
    EXPECT_THAT(job.ask<reply::FindingList>("findings").findings, testing::IsEmpty()) << job.transcript();
    EXPECT_THAT(job.transcript(), testing::ContainsRegex("ran [1-9]"));
    EXPECT_THAT(job.transcript(), testing::Not(testing::HasSubstr("unexpected in line")));
    EXPECT_EQ(job.quit(), 0);
}

TEST_P(Rules, FindEachMistakeAtItsLine) {
    auto cases = expectationsIn(GetParam().source);
    if (GetParam().program == "f08_mpich") { // its bindings take a section as it is, without a copy
        cases.erase("section");
        cases.erase("smallSection");
    }
    ASSERT_EQ(cases.empty(), GetParam().source == "innocent.c");
    for (const auto& [name, expected] : cases) {
        SCOPED_TRACE(name);
        Debugger job(sandbox, arguments({name}));
        start(job);
        const auto stops = job.go("continue");
        const auto findings = job.all<event::Finding>();
        const auto found = std::ranges::find_if(findings, [&expected = expected](const event::Finding& one) {
            return one.kind == expected.kind && one.severity == expected.severity &&
                   brief(one.place) == expected.place;
        });
        if (found == findings.end()) {
            ADD_FAILURE() << "No " << expected.kind << " at " << expected.place << '\n' << job.transcript();
            continue;
        }
        EXPECT_THAT(stops,
                    testing::HasSubstr(expected.severity == Severity::Error ? " check " + expected.place
                                                                            : "0-2 exited 0"));
        const auto isNamed = [&expected = expected](const RelatedPlace& other) {
            return brief(other.place) == expected.related;
        };
        EXPECT_TRUE(expected.related.empty() || std::ranges::any_of(found->related, isNamed))
            << job.transcript();
        EXPECT_THAT(found->text, testing::Not(testing::HasSubstr("{")));
    }
}

std::vector<Subject> subjects() {
    std::vector<Subject> all;
    for (const std::string family : {"", "_mpich"}) {
        for (const std::string name :
             {"arguments", "buffers", "collectives", "innocent", "messages", "threads", "windows"}) {
            all.push_back({name + family, name + ".c"});
        }
        all.push_back({"containers" + family, "containers.cpp"});
        for (const std::string binding : {"mpifh", "usempi", "f08"}) {
            all.push_back({binding + family, "bindings.F90"});
        }
    }
    return all;
}

std::vector<Subject> subjectsOfMemory() {
    std::vector<Subject> all;
    for (const std::string family : {"", "_mpich"}) {
        for (const std::string source : {"heap.c", "floats.c", "objects.cpp", "arrays.f90"}) {
            all.push_back({source.substr(0, source.find('.')) + family, source, true});
        }
    }
    return all;
}

INSTANTIATE_TEST_SUITE_P(CheckMemory, Rules, testing::ValuesIn(subjectsOfMemory()),
                         [](const auto& info) { return info.param.program; });
INSTANTIATE_TEST_SUITE_P(CheckMpi, Rules, testing::ValuesIn(subjects()),
                         [](const auto& info) { return info.param.program; });

} // namespace
} // namespace rankdbg::test
