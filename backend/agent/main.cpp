// rankdbg-agent: started by the first rank on a node, with the listening socket as descriptor 3.
// rankdbg-agent --attach CONTACT_FILE: started on each node of a job that is already running.

#include "agent/node/node.hpp"
#include "agent/node/rank_search.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sched.h>

namespace {

using namespace rankdbg;

// Sheds what it inherited from the rank. Holding the rank's output would keep the job from ending, and
// staying on its core would put every GDB of the node there.
void becomeDaemon() {
    if (const int child = ::fork(); child != 0) {
        ::_exit(child > 0 ? 0 : 1);
    }
    ::setsid();
    std::vector<int> inherited;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        inherited.push_back(parseInt(entry.path().filename().string()).value_or(0));
    }
    for (const int fd : inherited) {
        if (fd > handshake::listenerFd) {
            ::close(fd);
        }
    }
    const io::Fd null(::open("/dev/null", O_RDWR));
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        ::dup2(null.get(), fd);
    }
    cpu_set_t everyCore;
    std::memset(&everyCore, 0xff, sizeof everyCore);
    ::sched_setaffinity(0, sizeof everyCore, &everyCore);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn]] void attach(const std::string& contactFile) {
    io::allowManyFiles();
    auto relay = agent::startRelay(-1);
    io::Loop loop;
    loop.onSignal(SIGHUP, [] {}); // a dropped ssh must not end us before the breakpoints are out
    const auto contact = wire::readContact(contactFile);
    agent::Node node(loop, contact, 0, std::move(relay));
    if (contact && contact->search) {
        node.adopt(agent::findRanks(*contact->search));
    }
    const auto served = loop.run(node.finished());
    io::writeAll(STDERR_FILENO, served ? "" : served.error().message + '\n');
    ::_exit(served ? 0 : 1);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc == 3 && std::string_view(argv[1]) == "--attach") {
        attach(argv[2]);
    }
    const auto contactFile = io::environmentVariable(handshake::contactVariable);
    if (argc != 1 || !contactFile) {
        io::writeAll(STDERR_FILENO, "rankdbg-agent is a part of rankdbg, which starts it when needed.\n");
        return 2;
    }
    becomeDaemon();
    io::allowManyFiles();
    auto relay = agent::startRelay(handshake::listenerFd);
    io::Loop loop;
    const int run = parseInt(io::environmentVariable(handshake::runVariable).value_or("")).value_or(0);
    agent::Node node(loop, wire::readContact(*contactFile), run, std::move(relay));
    agent::RankListener listener(
        loop, io::Fd(handshake::listenerFd),
        [&](std::shared_ptr<agent::ArrivingRank> arrival) { node.admit(std::move(arrival)); });
    (void)loop.run(node.finished());
    // Coroutines that wait for a GDB that is gone never end, so there is nothing to gain from unwinding.
    ::_exit(0);
} catch (const std::exception& error) {
    io::writeAll(STDERR_FILENO, std::string("rankdbg-agent: ") + error.what() + '\n');
    return 1;
}
