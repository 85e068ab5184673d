#include "launcher/launcher_test.hpp"

#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "scheduler/pattern.hpp"

#include <csignal>
#include <filesystem>
#include <poll.h>
#include <sys/wait.h>
#include <thread>

namespace rankdbg::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::chrono::milliseconds patience = 60s;
constexpr const char* oddValue = "a b \"c\" $(touch ran) é";

Words oddWords() {
    return {"two words",
            "",
            "it's \"$HOME\" `touch ran`; touch ran",
            "\\n {tag} * !",
            "größe 日本 \xff",
            "line\r\n#$ -q none\n#SBATCH -p none\n'\\"};
}

} // namespace

bool eventually(const std::function<bool()>& condition) {
    for (const auto end = std::chrono::steady_clock::now() + patience; !condition();) {
        if (std::chrono::steady_clock::now() > end) {
            return false;
        }
        std::this_thread::sleep_for(20ms);
    }
    return true;
}

bool lives(int pid) {
    return io::processStartTime(pid).has_value();
}

Probe::Probe(io::Launch launch) {
    auto input = io::makePipe();
    auto output = io::makePipe();
    launch.descriptors = {{0, input.read.get()}, {1, output.write.get()}, {2, output.write.get()}};
    pid_ = io::spawn(launch).value();
    input_ = std::move(input.write);
    output_ = std::move(output.read);
}

void Probe::send(const std::string& command) {
    io::writeAll(input_.get(), command + '\n');
}

bool Probe::readMore() {
    pollfd readable{output_.get(), POLLIN, 0};
    std::array<char, 4096> buffer{};
    if (::poll(&readable, 1, static_cast<int>(patience.count())) <= 0) {
        return false;
    }
    const auto count = ::read(output_.get(), buffer.data(), buffer.size());
    transcript_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return count > 0;
}

std::string Probe::await(const std::string& pattern) {
    do {
        for (auto end = transcript_.find('\n', seen_); end != std::string::npos;
             end = transcript_.find('\n', seen_)) {
            auto line = transcript_.substr(seen_, end - seen_);
            seen_ = end + 1;
            if (launcher::Pattern{pattern}.matches(line)) {
                return line;
            }
        }
    } while (readMore());
    throw std::runtime_error("No line matches " + pattern + " in:\n" + transcript_);
}

std::string Probe::awaitJob(const std::string& state) {
    return launcher::Pattern{"^[a-z]+ ([^ ]+)"}.first(await('^' + state + ' ')).value();
}

void Probe::cancel() {
    send("cancel");
    EXPECT_EQ(await("^(not-)?cancelled"), "cancelled");
    EXPECT_EQ(count("^ended "), 1) << transcript_;
}

void Probe::kill() {
    if (pid_ != 0) {
        ::kill(pid_, SIGKILL);
        ::waitpid(std::exchange(pid_, 0), nullptr, 0);
    }
}

int Probe::count(const std::string& pattern) const {
    return static_cast<int>(launcher::Pattern{pattern}.all(transcript_).size());
}

LauncherTest::LauncherTest() : folder_("/tmp/rankdbg launcher-XXXXXX"), formerFolder_(fs::current_path()) {
    if (::mkdtemp(folder_.data()) == nullptr) {
        throw std::runtime_error("Cannot make a folder in /tmp.");
    }
    fs::current_path(folder_);
    // The user's own ledger and descriptions stay out of it.
    ::setenv("RANKDBG_STATE_DIR", path("state").c_str(), 1);
    ::setenv("XDG_CONFIG_HOME", path("config").c_str(), 1);
    ::setenv("RANKDBG_SCHEDULER_DIR", path("schedulers").c_str(), 1);
    environment_["PATH"] = path("bin") + ':' + io::environmentVariable("PATH").value_or("");
    for (const auto* variable :
         {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID", "BASH_FUNC_module%%", "BASH_ENV"}) {
        environment_[variable] = std::nullopt;
    }
}

LauncherTest::~LauncherTest() {
    // A guard outlives its probe, and must be done before its commands and its ledger vanish.
    if (const auto last = launcher::readEntry(path("state/jobs/ours.json"))) {
        if (!eventually([&] { return !last->guard.lives(); })) {
            ::kill(last->guard.pid, SIGKILL);
        }
    }
    cluster_.reset();
    std::error_code ignored;
    fs::current_path(formerFolder_, ignored);
    fs::remove_all(folder_, ignored);
}

void LauncherTest::write(const std::string& name, const std::string& text) const {
    fs::create_directories(fs::path(path(name)).parent_path());
    ASSERT_TRUE(io::writePrivateFile(path(name), text));
}

std::string LauncherTest::read(const std::string& name) const {
    return io::readFile(path(name)).value_or("");
}

bool LauncherTest::awaitFile(const std::string& name) const {
    return eventually([&] { return !read(name).empty(); });
}

void LauncherTest::command(const std::string& name, const std::string& body) const {
    write("bin/" + name, "#!/bin/bash\n" + body + '\n');
    fs::permissions(path("bin/" + name), fs::perms::owner_all);
}

void LauncherTest::startCluster(const ClusterOptions& options) {
    if (const auto why = Cluster::whyUnavailable(options)) {
        GTEST_SKIP() << *why;
    }
    cluster_.emplace(options);
}

io::Launch LauncherTest::launch(const Words& argv) const {
    return {.argv = cluster_ ? cluster_->onLogin(argv) : argv, .environment = environment_};
}

Probe LauncherTest::start(const Words& fields, const Words& supervisor) const {
    Words argv{RANKDBG_PROBE, "guard", "tag=ours"};
    argv.insert(argv.end(), fields.begin(), fields.end());
    argv.emplace_back("--");
    argv.insert(argv.end(), supervisor.begin(), supervisor.end());
    return Probe(launch(argv));
}

std::string LauncherTest::ask(const Words& arguments) const {
    return shell(shellQuote(RANKDBG_PROBE) + ' ' + shellJoin(arguments));
}

std::string LauncherTest::shell(const std::string& script) const {
    const auto captured = io::capture(launch({"/bin/bash", "-c", script}), patience).value();
    return std::string(trim(captured.out + captured.err));
}

launcher::LedgerEntry LauncherTest::entry() const {
    return launcher::readEntry(path("state/jobs/ours.json")).value();
}

bool LauncherTest::ledgerEmpties() const {
    return eventually([&] { return fs::is_empty(path("state/jobs")); });
}

void LauncherTest::killGuard() const {
    const auto guard = entry().guard;
    ::kill(guard.pid, SIGKILL);
    EXPECT_TRUE(eventually([&] { return !guard.lives(); }));
}

void LauncherTest::killSessionAndGuard(Probe& probe) const {
    ::kill(entry().guard.pid, SIGSTOP);
    probe.kill();
    killGuard();
}

Words LauncherTest::recorder() {
    setVariable("ODD", oddValue);
    command("record", R"(printf '<%s>' "$PWD" "$ODD" "$@" >draft; mv draft arrived; exec sleep 600)");
    auto words = oddWords();
    words.insert(words.begin(), "record");
    return words;
}

std::string LauncherTest::recorded() const {
    return '<' + folder_ + "><" + oddValue + "><" + join(oddWords(), "><") + '>';
}

} // namespace rankdbg::test
