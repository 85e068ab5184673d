// Sources that have moved, or changed, since the build.
#include "everyday/fixture.hpp"

#include "io/files.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

namespace fs = std::filesystem;

// The program is built in "old", which is then renamed to "new place".
class MovedSources : public testing::Test {
protected:
    void SetUp() override {
        fs::create_directories(before + "/src");
        fs::copy_file(std::string(sourceFolder) + "/tests/everyday/everyday.c", before + "/src/everyday.c");
        const auto built = io::capture(
            sandbox.command({"mpicc", "-g", before + "/src/everyday.c", "-o", "moved"}), io::Duration(60000));
        ASSERT_TRUE(built && built->exit.clean());
        fs::rename(before, after);
    }

    void edit() const {
        fs::last_write_time(file, fs::last_write_time(sandbox.folder() + "/moved") + std::chrono::seconds(1));
    }

    static Words launch(Words options) {
        options.insert(options.end(), {"--grace", "20000", "--batch", "-n", "2", "./moved"});
        return options;
    }

    Sandbox sandbox;
    std::string before = sandbox.folder() + "/old";
    std::string after = sandbox.folder() + "/new place";
    std::string file = after + "/src/everyday.c";
};

TEST_F(MovedSources, AreFoundThroughCommands) {
    Debugger job(sandbox, launch({}));
    job.start();
    EXPECT_THAT(summary(job.run("list")), HasSubstr("`directory FOLDER`"));
    EXPECT_THAT(job.run("directory nowhere").error.value_or(""), HasSubstr("no folder nowhere"));
    job.must("directory \"new place\"");
    const auto listed = job.ask<reply::Sources>("list").sources.front();
    EXPECT_EQ(listed.path, file);
    EXPECT_EQ(listed.changed, std::nullopt);
    job.must("directory");
    EXPECT_FALSE(job.run("list").ok);

    job.must("set substitute-path " + before + "/ \"" + after + '"');
    // As the window and editors do, by the path that they were given.
    const auto line = at("two").substr(at("two").find(':'));
    job.must("break \"" + file + '"' + line);
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("two"));
    EXPECT_EQ(job.all<event::Stopped>().back().stop.place.path, file);
    edit();
    EXPECT_EQ(job.ask<reply::Sources>("list").sources.front().changed, true);
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.front().value->frames.front().place.sourceChanged, true);
    job.must("unset substitute-path " + before);
    EXPECT_FALSE(job.run("list").ok);
}

TEST_F(MovedSources, AreFoundThroughOptionsAndFlaggedWhenChanged) {
    const auto plain =
        sandbox.rankdbg(launch({"--source-dir", after, "-ex", "break " + at("two"), "-ex", "continue"}));
    EXPECT_THAT(plain.out, testing::AllOf(HasSubstr("return x + setting;"), Not(HasSubstr("is newer"))));

    edit();
    const auto flagged =
        sandbox.rankdbg(launch({"--source-map", before + '=' + after, "--report", "r.html", "--report",
                                "r.json", "-ex", "break " + at("two"), "-ex", "continue"}));
    const auto warns = testing::AllOf(HasSubstr("return x + setting;"), HasSubstr("everyday.c is newer"));
    EXPECT_THAT(flagged.out, warns);
    EXPECT_THAT(sandbox.read("r.html"), warns);
    EXPECT_THAT(sandbox.rankdbg({"--batch", "-ex", "list", "r.json"}).out, warns);
    EXPECT_EQ(sandbox.rankdbg(launch({"--source-map", "nonsense"})).exit.code, 2);
}

} // namespace
} // namespace rankdbg::test
