// The messages between the session and the job: `up` from agents and the supervisor, `down` to them.
// Both ends are of one version, so these may change freely.
#pragma once

#include "api/finding.hpp"
#include "wire/queries.hpp"

namespace rankdbg::wire {

BOOST_DEFINE_ENUM_CLASS(Role, Agent, Supervisor)

namespace up {

struct Hello {
    static constexpr std::string_view name = "hello";
    Role role = Role::Agent;
    std::string host;
    int run = 0; // which start of the program an agent belongs to
};
BOOST_DESCRIBE_STRUCT(Hello, (), (role, host, run))

// These ranks of one MPI program wait to hear whether they are to be debugged.
struct Claim {
    static constexpr std::string_view name = "claim";
    int ticket = 0;
    RankSet ranks;
    int size = 0;
    std::string program;
    std::string world; // the launcher's name for this MPI_COMM_WORLD, if it gives one
};
BOOST_DESCRIBE_STRUCT(Claim, (), (ticket, ranks, size, program, world))

// A rank's first stop, with reason Start, says that it is attached.
struct Changes {
    static constexpr std::string_view name = "changes";
    Groups<Stop> stopped;
    Groups<Exit> exited;
    Groups<Label> lost;                   // each with the reason
    Groups<Place> unfinalized;            // those of `exited` that gave code 0 and skipped MPI_Finalize
    std::vector<event::Finding> findings; // each of one rank, with the blanks of check::OtherEnd in its text
};
BOOST_DESCRIBE_STRUCT(Changes, (), (stopped, exited, lost, unfinalized, findings))

struct Reply {
    static constexpr std::string_view name = "reply";
    int id = 0;
    std::string findings; // packed: see findings.hpp
    bool more =
        false; // the findings go on in the next reply, since a link takes only frames of a bounded size
};
BOOST_DESCRIBE_STRUCT(Reply, (), (id, findings, more))

// An attaching agent has claimed every rank that it found.
struct Searched {
    static constexpr std::string_view name = "searched";
};
BOOST_DESCRIBE_STRUCT(Searched, (), ())

// What the supervisor sends from here on is of the latest Run.
struct Launching {
    static constexpr std::string_view name = "launching";
};
BOOST_DESCRIBE_STRUCT(Launching, (), ())

struct InputTaken {
    static constexpr std::string_view name = "input-taken";
};
BOOST_DESCRIBE_STRUCT(InputTaken, (), ())

struct LauncherEnded {
    static constexpr std::string_view name = "launcher-ended";
    Exit exit;
    std::optional<std::string> error; // it could not be started
};
BOOST_DESCRIBE_STRUCT(LauncherEnded, (), (exit, error))

} // namespace up

using Up = std::variant<up::Hello, up::Claim, up::Changes, up::Reply, up::Searched, up::Launching,
                        up::InputTaken, up::LauncherEnded, event::Output, event::Notice>;

namespace down {

struct Verdict {
    static constexpr std::string_view name = "verdict";
    int ticket = 0;
    bool chosen = false; // is this the MPI program that the user wants? If so, its output is labelled
    RankSet debug;       // the others run free
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (ticket, chosen, debug))

struct Ask {
    static constexpr std::string_view name = "ask";
    int id = 0;
    RankSet ranks;
    Query query;
    Viewpoint at;
    bool patient = false; // only the session gives up on a slow rank
};
BOOST_DESCRIBE_STRUCT(Ask, (), (id, ranks, query, at, patient))

// The session has stopped waiting for this answer: break off any call into the program.
struct Abandon {
    static constexpr std::string_view name = "abandon";
    int id = 0;
    bool cancelled = false; // otherwise its time is up
};
BOOST_DESCRIBE_STRUCT(Abandon, (), (id, cancelled))

// For the supervisor: end the last run if there is one, and start this, unless it has no words.
struct Run {
    static constexpr std::string_view name = "run";
    std::vector<std::string> argv;
    std::string preload;
    std::map<std::string, std::string> environment;
    bool hasOutputFile = false; // the supervisor's own output goes to one
    bool ownInput = false;      // the launcher reads the supervisor's standard input, and not Input
};
BOOST_DESCRIBE_STRUCT(Run, (), (argv, preload, environment, hasOutputFile, ownInput))

struct Input {
    static constexpr std::string_view name = "input";
    std::string bytes;
    bool end = false;
};
BOOST_DESCRIBE_STRUCT(Input, (), (bytes, end))

// The receiver ends its processes, or with `detach` lets them go, and then closes the link.
struct End {
    static constexpr std::string_view name = "end";
    bool detach = false;
};
BOOST_DESCRIBE_STRUCT(End, (), (detach))

} // namespace down

using Down = std::variant<down::Verdict, down::Ask, down::Abandon, down::Run, down::Input, down::End>;

// For Up, Down and Contact.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Result<Message> decode(std::string_view bytes);

} // namespace rankdbg::wire
