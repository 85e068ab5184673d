// Processes and files, against the real system.
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <gtest/gtest.h>
#include <sys/stat.h>

namespace rankdbg::io {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Names = std::vector<std::string>;

Captured shell(const std::string& script) {
    return capture({.argv = {"sh", "-c", script}}, 60s).value();
}

std::string awaitExit(Loop& loop, int pid) {
    const Promise<int> status;
    loop.onChildExit(pid, [status](int value) { status.resolve(value); });
    return describe(exitOf(loop.run(status.task())));
}

Names namesIn(const fs::path& folder) {
    Names names;
    for (const auto& entry : fs::directory_iterator(folder)) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

template <class T>
std::string errorOf(const Result<T>& result) {
    return result ? "no error" : result.error().message;
}

TEST(Spawn, GivesTheChildOnlyTheDescriptorsThatWereAskedFor) {
    Loop loop;
    const Fd inheritable(::open("/dev/null", O_RDONLY));
    auto in = makePipe();
    const auto out = makePipe();
    const int pid = spawn({.argv = {"cat"},
                           .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {7, out.write.get()}}})
                        .value();
    // Once it echoes, its loader has closed the libraries that it opened.
    char echo = 0;
    ASSERT_TRUE(writeAll(in.write.get(), "x"));
    ASSERT_EQ(::read(out.read.get(), &echo, 1), 1);
    EXPECT_EQ(namesIn("/proc/" + std::to_string(pid) + "/fd"), (Names{"0", "1", "2", "7"}));
    in.write.reset();
    EXPECT_EQ(awaitExit(loop, pid), "exit code 0");
}

TEST(Spawn, TellsExitCodeNineFromSigkill) {
    Loop loop;
    const int exits = spawn({.argv = {"sh", "-c", "exit 9"}}).value();
    const int killed = spawn({.argv = {"sh", "-c", "kill -KILL $$"}}).value();
    EXPECT_EQ(awaitExit(loop, killed), "signal SIGKILL");
    EXPECT_EQ(awaitExit(loop, exits), "exit code 9");
}

TEST(Spawn, DoesNotPassOnOurIgnoringOfSigpipe) {
    const Loop loop;
    EXPECT_EQ(shell("kill -PIPE $$").exit.signal, "SIGPIPE");
}

TEST(Spawn, NamesAMissingProgram) {
    EXPECT_EQ(errorOf(spawn({.argv = {"no-such-program"}})),
              "Cannot run no-such-program: No such file or directory.");
}

TEST(Spawn, ChangesOnlyTheNamedVariables) {
    for (const auto* name : {"TEST_KEPT", "TEST_CHANGED", "TEST_REMOVED"}) {
        ::setenv(name, "old", 1);
    }
    const Launch launch{.argv = {"sh", "-c", "echo $TEST_KEPT $TEST_CHANGED ${TEST_REMOVED-unset}"},
                        .environment = {{"TEST_CHANGED", "new"}, {"TEST_REMOVED", std::nullopt}}};
    EXPECT_EQ(capture(launch, 60s).value().out, "old new unset\n");
}

TEST(Capture, KeepsBothStreamsApartThoughEachOverfillsItsPipe) {
    const auto captured = shell("head -c 200000 /dev/zero >&2; head -c 300000 /dev/zero; exit 3");
    EXPECT_EQ(captured.err.size(), 200000);
    EXPECT_EQ(captured.out.size(), 300000);
    EXPECT_EQ(captured.exit.code, 3);
}

// The command blocks on a pipe that only this test could close.
void expectKilledAtTheLimit(const std::string& script, Duration limit, const std::string& message) {
    const auto never = makePipe();
    auto alive = makePipe();
    const Launch launch{.argv = {"sh", "-c", script},
                        .descriptors = {{0, never.read.get()}, {3, alive.write.get()}}};
    EXPECT_EQ(errorOf(capture(launch, limit)), message);
    alive.write.reset();
    char byte = 0;
    EXPECT_EQ(::read(alive.read.get(), &byte, 1), 0) << "ends only when the last of its processes has";
}

TEST(Capture, KillsACommandAndItsChildrenAtTheLimit) {
    expectKilledAtTheLimit("cat | cat", 100ms, "sh gave no answer within 0.1 s.");
}

TEST(Capture, KeepsTheLimitThoughTheCommandClosesItsOutput) {
    expectKilledAtTheLimit("exec >&- 2>&-; read line", 200ms, "sh gave no answer within 0.2 s.");
}

TEST(ShellQuote, GivesARealShellEveryWordBack) {
    Names words = {"", "plain", "two words", "it's", "''", "$HOME", "`id`", "a=b", "~", "*", "{a,b}", "a\nb"};
    for (int byte = 1; byte < 256; ++byte) {
        words.emplace_back(1, static_cast<char>(byte));
    }
    const std::string end(1, '\0');
    EXPECT_EQ(shell("printf '%s\\0' " + shellJoin(words)).out, join(words, end) + end);
    EXPECT_EQ(shellJoin({"mpirun", "-n", "4", "./a.out"}), "mpirun -n 4 ./a.out");
}

class Files : public testing::Test {
public:
    void SetUp() override { ASSERT_NE(::mkdtemp(folder.data()), nullptr); }
    void TearDown() override {
        ::umask(mask);
        fs::remove_all(folder);
    }

    std::string folder = fs::temp_directory_path() / "rankdbg-files-XXXXXX";
    mode_t mask = ::umask(0); // privacy must not depend on it
};

TEST_F(Files, APrivateFileReplacesAPublicOneAndLeavesNoDraft) {
    const auto path = folder + "/key";
    ASSERT_TRUE(writePrivateFile(path, "older and longer"));
    fs::permissions(path, fs::perms::all);
    const std::string bytes("a\0b", 3);
    ASSERT_TRUE(writePrivateFile(path, bytes));
    EXPECT_EQ(readFile(path).value(), bytes);
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(namesIn(folder), Names{"key"});
}

TEST_F(Files, AFailedWriteSaysWhyAndLeavesNoDraft) {
    fs::create_directory(folder + "/taken");
    EXPECT_EQ(errorOf(writePrivateFile(folder + "/taken", "x")),
              "Cannot write " + folder + "/taken: Is a directory.");
    EXPECT_EQ(namesIn(folder), Names{"taken"});
}

TEST_F(Files, AFailedReadSaysWhy) {
    EXPECT_EQ(errorOf(readFile(folder + "/a")), "Cannot read " + folder + "/a: No such file or directory.");
    EXPECT_EQ(errorOf(readFile(folder)), "Cannot read " + folder + ": Is a directory.");
    EXPECT_EQ(errorOf(readFile("/dev/zero", 1U << 20U)), "Cannot read /dev/zero: it is larger than 1 MB.");
}

TEST_F(Files, TheStateFolderIsItsOwnersAlone) {
    ::setenv("RANKDBG_STATE_DIR", (folder + "/state").c_str(), 1);
    EXPECT_EQ(stateDirectory("jobs").value(), folder + "/state/jobs");
    EXPECT_EQ(fs::status(folder + "/state/jobs").permissions(), fs::perms::owner_all);
    ASSERT_TRUE(writePrivateFile(folder + "/state/file", ""));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "Set RANKDBG_STATE_DIR", errorOf(stateDirectory("file/jobs")));
}

TEST_F(Files, AProgramIsAnExecutableFile) {
    const auto path = folder + "/tool";
    ASSERT_TRUE(writePrivateFile(path, ""));
    EXPECT_EQ(findProgram(path), std::nullopt);
    fs::permissions(path, fs::perms::owner_all);
    EXPECT_EQ(findProgram(path), path);
    EXPECT_EQ(findProgram(folder), std::nullopt);
    EXPECT_EQ(findProgram("sh").value_or("") + '\n', shell("command -v sh").out);
}

} // namespace
} // namespace rankdbg::io
