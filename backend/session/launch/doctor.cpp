#include "session/launch/doctor.hpp"

#include "base/oldest_gdb.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "scheduler/schedulers.hpp"
#include "session/launch/job.hpp"

#include "base/durations.hpp"
#include "io/gdb_program.hpp"
#include <csignal>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace rankdbg::session {
namespace {

using enum Grade;

std::string firstLine(std::string_view text) {
    text = trim(text);
    return std::string(text.substr(0, text.find('\n')));
}

Finding checkGdbVersion(const std::string& subject, const Options& options, const std::string& said) {
    const auto line = io::versionLineOfGdb(said);
    const auto major = io::majorVersionOfGdb(said);
    if (const auto carried = io::carriedGdb(); carried && major < oldestGdb && options.gdb == Options().gdb) {
        return {subject, Ok,
                fmt::format("{}, so rankdbg uses its own, {}.",
                            major ? line + " is too old" : "There is none", *carried)};
    }
    if (!major) {
        return {subject, Failed,
                fmt::format("It does not run: {} Install GDB or load its module, or name it with "
                            "--gdb PATH.",
                            firstLine(said))};
    }
    if (*major < oldestGdb) {
        return {subject, Failed,
                fmt::format("{} is too old. Load GDB {} or later, name it with --gdb PATH, or install "
                            "rankdbg's full tarball.",
                            line, oldestGdb)};
    }
    return {subject, Ok, line};
}

Finding checkGdb(const Options& options) {
    const auto run = io::capture({.argv = {options.gdb, "-nx", "--version"}}, durations::doctorVersion);
    return checkGdbVersion("GDB", options, run ? run->out + run->err : run.error().message);
}

Finding checkMpi() {
    for (const char* launcher : {"mpirun", "mpiexec"}) {
        if (const auto run = io::capture({.argv = {launcher, "--version"}}, durations::doctorVersion);
            run && run->exit.clean()) {
            return {"MPI", Ok, fmt::format("{}: {}", launcher, firstLine(run->out))};
        }
    }
    if (io::findProgram("srun")) {
        return {"MPI", Skipped,
                "There is no mpirun. If your site starts ranks with srun, give --launcher srun."};
    }
    return {"MPI", Failed, "No mpirun or mpiexec runs here. Load your MPI's module, or install an MPI."};
}

// Attaches to a process that allows it as a rank does.
Finding checkTracing(const Options& options) {
    const int parent = ::getpid();
    const int child = ::fork();
    if (child == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::prctl(PR_SET_PTRACER, parent, 0, 0, 0);
        for (;;) {
            ::pause();
        }
    }
    if (child < 0) {
        return {"Tracing", Failed, "Cannot start a process. See `ulimit -u`."};
    }
    const auto gdb = options.gdb == Options().gdb ? io::bestGdb(options.gdb) : options.gdb;
    const auto run = io::capture({.argv = {gdb, "-nx", "-batch", "--readnever", "-p", std::to_string(child),
                                           "-ex", "output (long) $pc != 0"}},
                                 durations::doctorTrace);
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    const std::string scope(trim(io::readFile("/proc/sys/kernel/yama/ptrace_scope").value_or("0")));
    if (run && run->exit.clean()) {
        return {"Tracing", Ok,
                scope == "0" ? "GDB may attach to your processes."
                             : "GDB may attach to jobs that rankdbg starts. `rankdbg attach` also "
                               "needs kernel.yama.ptrace_scope = 0."};
    }
    return {"Tracing", Failed,
            fmt::format("GDB cannot attach: {} {}", firstLine(run ? run->err : run.error().message),
                        scope > "1" ? "Ask an administrator to set kernel.yama.ptrace_scope to 0 or 1."
                                    : "In a container, allow ptrace (--cap-add SYS_PTRACE).")};
}

Finding checkStateFolder() {
    const auto folder = io::stateDirectory("sessions");
    const auto file = folder.value_or("") + "/doctor";
    const auto written = folder.and_then([&](const auto&) { return io::writePrivateFile(file, ""); });
    if (!written) {
        return {"State folder", Failed, written.error().message + " RANKDBG_STATE_DIR names another."};
    }
    ::unlink(file.c_str());
    return {"State folder", Ok, *folder};
}

// Runs `gdb --version` as a real job, which proves the whole way back from a compute node.
std::vector<Finding> checkNodes(io::Loop& loop, Options options) {
    options.command = {
        "env", options.modules.empty() ? io::findProgram(options.gdb).value_or(options.gdb) : options.gdb,
        "-nx", "--version"};
    options.nodes = options.tasks = options.resources.tasksPerNode = std::nullopt;
    options.time = options.time.value_or("2");
    Waiter waiter(loop);
    std::string said;
    std::optional<std::string> over;
    event::Job state;
    bool connected = false;
    bool ran = false;
    std::optional<Job> job;
    NodeLinks nodes(loop, waiter,
                    {.onSupervisor =
                         [&] {
                             connected = true;
                             job->launch();
                         },
                     .onSupervisorLost = [] {},
                     .onLaunching = [] {},
                     .onLauncherEnded = [&](const auto&) { ran = true; },
                     .onOutput = [&](const event::Output& output) { said += output.text; }});
    const auto note = [&](const Event& event) {
        state = std::holds_alternative<event::Job>(event) ? std::get<event::Job>(event) : state;
    };
    job.emplace(loop, options, nodes, note, [&](const std::string& why) {
        over = over.value_or(why);
        waiter.notify();
    });
    if (const auto submitted = job->submit(); !submitted) {
        return {{"Compute nodes", Failed, submitted.error().message}};
    }
    loop.run(waiter.until([&] { return ran || over; },
                          WaitLimit::after(options.timeout.value_or(durations::doctorJob))));
    const auto waited = state;
    loop.run(job->end(waiter, false));
    if (connected) {
        return {{"Compute nodes", Ok, "They can read the state folder and connect back."},
                checkGdbVersion("GDB on a node", options, said)};
    }
    if (!over && waited.state == JobState::Pending) {
        return {
            {"Compute nodes", Skipped,
             fmt::format("The test job was still waiting ({}), and is cancelled. Try a --partition with free "
                         "nodes, or a longer --timeout.",
                         waited.reason.value_or("no reason given"))}};
    }
    return {{"Compute nodes", Failed,
             over.value_or("The test job ran, but did not connect back. Use --inside.")}};
}

} // namespace

void examine(io::Loop& loop, const Options& options, const std::function<void(const Finding&)>& report) {
    const auto gdb = checkGdb(options);
    report(gdb);
    report(gdb.grade == Ok ? checkTracing(options) : Finding{"Tracing", Skipped, "It needs GDB."});
    report(checkMpi());
    report(checkStateFolder());
    const auto scheduler = launcher::resolveScheduler(options.scheduler.value_or("auto"));
    if (!scheduler) {
        report({"Scheduler", options.scheduler ? Failed : Skipped, scheduler.error().message});
        return;
    }
    report({"Scheduler", Ok, *scheduler});
    auto forJob = options;
    forJob.scheduler = *scheduler;
    for (const auto& finding : checkNodes(loop, std::move(forJob))) {
        report(finding);
    }
}

} // namespace rankdbg::session
