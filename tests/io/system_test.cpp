// Processes and files, against the real system.
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "support/sanitized.hpp"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <gtest/gtest.h>
#include <set>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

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
    const Fd below(::fcntl(inheritable.get(), F_DUPFD, 40));
    const Fd above(::fcntl(inheritable.get(), F_DUPFD, 60));
    auto in = makePipe();
    const auto out = makePipe();
    const int pid = spawn({.argv = {"cat"},
                           .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {50, out.write.get()}}})
                        .value();
    // Once it echoes, its loader has closed the libraries that it opened.
    char echo = 0;
    ASSERT_TRUE(writeAll(in.write.get(), "x"));
    ASSERT_EQ(::read(out.read.get(), &echo, 1), 1);
    EXPECT_EQ(namesIn("/proc/" + std::to_string(pid) + "/fd"), (Names{"0", "1", "2", "50"}));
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

TEST(Spawn, UnblocksEverySignalInTheChildAndKeepsOurMask) {
    sigset_t mask{};
    ::sigemptyset(&mask);
    ::sigaddset(&mask, SIGUSR1);
    ::sigprocmask(SIG_BLOCK, &mask, nullptr);
    EXPECT_EQ(capture({.argv = {"grep", "SigBlk", "/proc/self/status"}}, 60s).value().out,
              "SigBlk:\t0000000000000000\n");
    sigset_t after{};
    ::sigprocmask(SIG_UNBLOCK, &mask, &after);
    EXPECT_EQ(::sigismember(&after, SIGUSR1), 1);
    EXPECT_EQ(::sigismember(&after, SIGTERM), 0);
}

TEST(Spawn, GivesASessionOfItsOwnUnlessToldNotTo) {
    Loop loop;
    auto in = makePipe();
    const int apart = spawn({.argv = {"cat"}, .descriptors = {{0, in.read.get()}}}).value();
    const int beside =
        spawn({.argv = {"cat"}, .descriptors = {{0, in.read.get()}}, .ownSession = false}).value();
    EXPECT_EQ(::getsid(apart), apart);
    EXPECT_EQ(::getpgid(apart), apart);
    EXPECT_EQ(::getsid(beside), ::getsid(0));
    EXPECT_EQ(::getpgid(beside), ::getpgid(0));
    in.write.reset();
    EXPECT_EQ(awaitExit(loop, apart), "exit code 0");
    EXPECT_EQ(awaitExit(loop, beside), "exit code 0");
}

TEST(Spawn, KeepsTheWorkingFolderAndTheProgramsNameAsGiven) {
    EXPECT_EQ(shell("echo $0; pwd -P").out, "sh\n" + fs::current_path().string() + '\n');
}

TEST(Spawn, SwapsTwoDescriptors) {
    const auto first = makePipe();
    const auto second = makePipe();
    const int one = first.write.get();
    const int two = second.write.get();
    const auto script =
        "printf 1 >/dev/fd/" + std::to_string(one) + "; printf 2 >/dev/fd/" + std::to_string(two);
    ASSERT_TRUE(
        capture({.argv = {"sh", "-c", script}, .descriptors = {{one, two}, {two, one}}}, 60s)->exit.clean());
    std::string bytes = "..";
    ASSERT_EQ(::read(first.read.get(), bytes.data(), 1), 1);
    ASSERT_EQ(::read(second.read.get(), &bytes[1], 1), 1);
    EXPECT_EQ(bytes, "21");
}

TEST(Spawn, AFailedExecLeavesNoChildAndNoDescriptor) {
    const auto before = namesIn("/proc/self/fd");
    Launch launch{.argv = {"/no/such/program"}};
    for (int fd = 3; fd < 20; ++fd) {
        launch.descriptors[fd] = STDERR_FILENO;
    }
    EXPECT_EQ(errorOf(spawn(launch)), "Cannot run /no/such/program: No such file or directory.");
    EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
    EXPECT_EQ(namesIn("/proc/self/fd"), before);
}

// Boost.Process takes descriptors once the child runs, so some limit lets the child start and its handle
// fail.
TEST(Spawn, NearTheLimitOnOpenFilesStartsTheChildOrSaysWhyNot) {
    if (test::sanitized) {
        GTEST_SKIP() << "UBSan needs free descriptors for its own checks.";
    }
    rlimit usual{};
    ::getrlimit(RLIMIT_NOFILE, &usual);
    std::set<std::string> outcomes;
    for (rlim_t most = 3; most < 24; ++most) {
        const rlimit tight{most, usual.rlim_max};
        ::setrlimit(RLIMIT_NOFILE, &tight);
        const auto pid = spawn({.argv = {"true"}});
        ::setrlimit(RLIMIT_NOFILE, &usual);
        EXPECT_EQ(::waitpid(-1, nullptr, 0), pid.value_or(-1)) << most;
        outcomes.insert(errorOf(pid));
    }
    EXPECT_TRUE(outcomes.contains("no error"));
    EXPECT_TRUE(outcomes.contains("Cannot run true: Too many open files."));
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

TEST_F(Files, SpawnSaysWhyAFileOnThePathCannotRun) {
    const auto path = environmentVariable("PATH").value();
    ::setenv("PATH", (folder + ':' + path).c_str(), 1);
    ASSERT_TRUE(writePrivateFile(folder + "/rankdbg-tool", "no program"));
    ASSERT_TRUE(writePrivateFile(folder + "/sh", "passed over"));
    EXPECT_EQ(shell("echo ran").out, "ran\n");
    EXPECT_EQ(errorOf(spawn({.argv = {"rankdbg-tool"}})), "Cannot run rankdbg-tool: Permission denied.");
    fs::permissions(folder + "/rankdbg-tool", fs::perms::owner_all);
    EXPECT_EQ(errorOf(spawn({.argv = {"rankdbg-tool"}})), "Cannot run rankdbg-tool: Exec format error.");
    ::setenv("PATH", path.c_str(), 1);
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
