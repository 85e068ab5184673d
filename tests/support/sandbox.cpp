#include "support/sandbox.hpp"

#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/fd.hpp"
#include "io/files.hpp"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <gtest/gtest.h>
#include <poll.h>

namespace rankdbg::test {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string product(const std::string& name) {
    return std::string(buildFolder) + "/bin/" + name;
}

std::string program(const std::string& name) {
    return std::string(buildFolder) + "/tests/programs/" + name;
}

std::string mark(const std::string& file, const std::string& name) {
    for (const char* folder : {"/tests/programs/", "/examples/"}) {
        const auto text = io::readFile(std::string(sourceFolder) + folder + file).value_or("");
        int number = 0;
        for (const auto line : split(text, '\n')) {
            ++number;
            const auto at = line.find("mark: ");
            if (at != std::string_view::npos && splitWord(line.substr(at + 6)).first == name) {
                return std::string(baseName(file)) + ':' + std::to_string(number);
            }
        }
    }
    throw std::runtime_error("No mark " + name + " in " + file);
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        ::poll(nullptr, 0, 20);
    }
    return true;
}

Sandbox::Sandbox(Words prefix)
    : prefix_(std::move(prefix)), folder_(fs::temp_directory_path() / "rankdbg-XXXXXX") {
    if (::mkdtemp(folder_.data()) == nullptr) {
        throw std::runtime_error("Cannot make " + folder_);
    }
    environment = {{"RANKDBG_STATE_DIR", folder_ + "/state"},
                   {"XDG_CONFIG_HOME", folder_ + "/config"},
                   {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                   {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                   // Or waiting ranks starve a small machine.
                   {"OMPI_MCA_mpi_yield_when_idle", "1"},
                   {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                   {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                   // The same for Open MPI 5.
                   {"PRTE_MCA_hwloc_default_binding_policy", "none"}};
    if (prefix_.empty()) { // on a cluster, Open MPI 5 would then put every rank on the first node
        environment["PRTE_MCA_rmaps_default_mapping_policy"] = ":oversubscribe";
        // Or it complains of a machine's interfaces that do not reach each other.
        environment["OMPI_MCA_btl_tcp_if_include"] = "lo";
    }
}

Sandbox::~Sandbox() {
    EXPECT_TRUE(eventually([this] { return processes().empty(); }))
        << "Left behind: " << join(leftovers(), ", ");
    for (const auto& process : processes()) {
        ::kill(process.pid, SIGKILL);
    }
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

std::string Sandbox::write(const std::string& name, const std::string& text) const {
    auto path = folder_ + '/' + name;
    fs::create_directories(fs::path(path).parent_path());
    if (const auto written = io::writePrivateFile(path, text); !written) {
        throw std::runtime_error(written.error().message);
    }
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

std::string Sandbox::read(const std::string& name) const {
    return io::readFile(fs::path(folder_) / name).value_or("");
}

io::Launch Sandbox::command(const Words& argv) const {
    io::Launch launch{.argv = prefix_, .environment = environment};
    launch.argv.insert(launch.argv.end(), {"env", "-C", folder_});
    launch.argv.insert(launch.argv.end(), argv.begin(), argv.end());
    return launch;
}

io::Captured Sandbox::rankdbg(Words arguments, const std::string& input) const {
    arguments.insert(arguments.begin(), product("rankdbg"));
    auto launch = command(arguments);
    const io::Fd file(::open(write(".input", input).c_str(), O_RDONLY | O_CLOEXEC));
    launch.descriptors[STDIN_FILENO] = file.get();
    auto captured = io::capture(launch, 60s);
    if (!captured) {
        throw std::runtime_error(captured.error().message);
    }
    return *captured;
}

bool Sandbox::mpirunCrashesOnMpmd() const {
    const auto run =
        io::capture(command({"mpirun", "-n", "1", "true", ":", "-n", "1", "true"}), io::Duration(60000));
    return run.value().exit.signal.has_value();
}

std::vector<Process> Sandbox::processes() const {
    std::vector<Process> found;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
        const auto pid = parseInt(entry.path().filename().string());
        if (pid &&
            io::readFile(entry.path() / "environ").value_or("").find('=' + folder_ + '/') !=
                std::string::npos &&
            io::processStartTime(*pid)) {
            found.push_back({*pid, std::string(trim(io::readFile(entry.path() / "comm").value_or("")))});
        }
    }
    return found;
}

std::vector<int> Sandbox::pidsOf(const std::string& name) const {
    std::vector<int> pids;
    for (const auto& process : processes()) {
        if (process.name == name) {
            pids.push_back(process.pid);
        }
    }
    return pids;
}

Words Sandbox::leftovers() const {
    Words names;
    for (const auto& process : processes()) {
        names.push_back(process.name);
    }
    return names;
}

std::string Sandbox::gdbLogs() const {
    constexpr std::size_t most = 6000;
    std::string logs;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder_ + "/log", ignored)) {
        const auto text = io::readFile(entry.path()).value_or("");
        logs +=
            "\n== " + entry.path().string() + '\n' + text.substr(text.size() - std::min(most, text.size()));
    }
    return logs;
}

} // namespace rankdbg::test
