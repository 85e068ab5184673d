// The contact file: how a job's processes reach their session. It holds the key, so only its owner can
// read it, and only its path ever travels in a command line or the environment.
#pragma once

#include "api/answers.hpp"
#include <map>

namespace rankdbg::wire {

// A core file that stands for a rank.
struct Core {
    std::string path;
    std::string program;
    int thread = 0; // the kernel's id of the one that got the signal
    std::optional<std::string> signal;
    int rank = 0;
    int size = 0;
    std::string host = "unknown";
    std::string world;
};
BOOST_DESCRIBE_STRUCT(Core, (), (path, program, thread, signal, rank, size, host, world))

// How to know the processes of a job that we did not start: by its scheduler's id, or by its launcher.
struct Search {
    std::map<std::string, std::vector<std::string>> jobMarks; // each variable must have one of its values
    std::optional<int> launcherPid;
    std::string launcherHost;
    std::optional<std::string> daemonMark; // an argument of the launcher's daemons on the other hosts
    std::vector<Core> cores;               // instead of processes
};
BOOST_DESCRIBE_STRUCT(Search, (), (jobMarks, launcherPid, launcherHost, daemonMark, cores))

struct Contact {
    std::string version = RANKDBG_VERSION;
    std::string host;
    std::vector<std::string> addresses; // other hosts try these; the session's own host uses loopback
    int port = 0;
    std::string key;
    int graceSeconds = 60; // how long the job outlives a session that it cannot reach
    std::string gdb = "gdb";
    bool gdbIsNamed = false; // by the user, so no other may take its place
    int ranksPerGdb = 16;
    bool patches = true;
    bool debugsAll = true; // so an agent may prepare a GDB for every process that enters MPI_Init
    std::optional<std::string> logDirectory;
    std::optional<Search> search; // the job is the user's own, and must survive the session
    std::string shellStack;       // the limit of the stack where the session runs, as io::limitsOf gives it
};
BOOST_DESCRIBE_STRUCT(Contact, (),
                      (version, host, addresses, port, key, graceSeconds, gdb, gdbIsNamed, ranksPerGdb,
                       patches, debugsAll, search, logDirectory, shellStack))

Result<> writeContact(const std::string& path, const Contact& contact);
Result<Contact> readContact(const std::string& path);

// Hexadecimal digits from the system's random source.
std::string randomHex(std::size_t bytes);
// This host's addresses, without loopback and IPv6's link-local ones, which mean nothing to another host.
std::vector<std::string> localAddresses();

} // namespace rankdbg::wire
