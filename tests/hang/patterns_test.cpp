// Seeded random programs on a simulated MPI, examined after every move as if every rank had stalled there.
#include "hang/simulated_job.hpp"

#include <deque>
#include <gtest/gtest.h>
#include <random>

namespace rankdbg::test {
namespace {

using enum mpi::CallId;

constexpr std::int64_t largeMessage = 4 << 20;

struct Step {
    mpi::CallId id;
    int peer = mpi::nobody;
    int tag = 0;
    std::int64_t bytes = 4;
};
using Program = std::vector<std::deque<Step>>;

int draw(std::mt19937& random, std::size_t below) {
    return static_cast<int>(random() % below);
}

// All ranks follow one list of events, so it is correct even if nothing is buffered.
Program correctProgram(std::mt19937& random) {
    Program program(static_cast<std::size_t>(2 + draw(random, 5)));
    const auto size = static_cast<int>(program.size());
    const auto add = [&](int rank, Step step) { program[static_cast<std::size_t>(rank)].push_back(step); };
    for (int event = 0; event < 10; ++event) {
        const int kind = event == 0 ? 0 : draw(random, 8);
        const int from = draw(random, program.size());
        const int to = (from + 1 + draw(random, program.size() - 1)) % size;
        const std::int64_t bytes = draw(random, 2) == 0 ? largeMessage : 4;
        const int wildcard = draw(random, 4);
        if (kind < 4) {
            add(from, {kind == 1 ? Ssend : Send, to, event, bytes});
            add(to, {Recv, wildcard == 0 ? mpi::any : from, wildcard == 1 ? mpi::any : event, bytes});
        }
        for (int rank = 0; kind >= 4 && rank < size; ++rank) {
            if (kind == 4) {
                add(rank, {Irecv, (rank + size - 1) % size, event, bytes});
                add(rank, {Isend, (rank + 1) % size, event, bytes});
            }
            add(rank, kind == 4   ? Step{Waitall}
                      : kind == 5 ? Step{Allreduce}
                                  : Step{kind == 6 ? Bcast : Reduce, from});
        }
    }
    return program;
}

// A wrong tag, a lost send, a skipped collective or a wrong root.
void plantFault(Program& program, std::mt19937& random) {
    for (;;) {
        auto& steps = program[static_cast<std::size_t>(draw(random, program.size()))];
        if (steps.empty()) {
            continue;
        }
        const auto step = steps.begin() + draw(random, steps.size());
        if (step->id == Recv || step->id == Irecv) {
            step->tag = 777;
        } else if (step->id == Bcast || step->id == Reduce) {
            step->peer = (step->peer + 1) % static_cast<int>(program.size());
        } else if (step->id != Waitall) {
            steps.erase(step);
        } else {
            continue;
        }
        return;
    }
}

// Small standard sends are buffered, and collectives let through whom they can.
class Machine {
public:
    explicit Machine(Program program) : job(static_cast<int>(program.size())), program_(std::move(program)) {}

    // False if no rank can move.
    bool move(std::mt19937& random) {
        const int size = static_cast<int>(program_.size());
        const int first = draw(random, program_.size());
        for (int offset = 0; offset < size; ++offset) {
            if (moveRank((first + offset) % size)) {
                return true;
            }
        }
        return false;
    }

    bool finished() {
        return std::ranges::all_of(job.evidence().later,
                                   [](const auto& one) { return one.stage == mpi::Stage::Finalizing; });
    }

    SimulatedJob job;

private:
    struct Message {
        int from;
        int to;
        int tag;
        std::uint64_t send;        // the operations' orders
        std::uint64_t receive = 0; // once matched
    };

    bool moveRank(int rank) {
        mpi::Sample& sample = job[rank];
        auto& steps = program_[static_cast<std::size_t>(rank)];
        if (sample.stage == mpi::Stage::Finalizing) {
            return false;
        }
        if (sample.threads[0].inside) {
            return tryToLeave(rank);
        }
        if (steps.empty()) {
            job.finalize(rank);
            return true;
        }
        const Step step = steps.front();
        steps.pop_front();
        if (step.id == Waitall) {
            job.wait(rank, Waitall);
            return true;
        }
        job.begin(rank, step.id, step.peer, step.tag, 1, step.bytes);
        if (sample.operations.back().kind == mpi::Kind::Send) {
            messages_.push_back({rank, step.peer, step.tag, sample.operations.back().order});
        }
        match(sample.operations.back().kind == mpi::Kind::Send ? step.peer : rank);
        return true;
    }

    void match(int rank) {
        for (const auto& receive : job[rank].operations) {
            const auto fits = [&](const Message& message) {
                return message.to == rank && message.receive == 0 &&
                       (receive.call.peer == mpi::any || receive.call.peer == message.from) &&
                       (receive.call.tag == mpi::any || receive.call.tag == message.tag);
            };
            const auto found = std::ranges::find_if(messages_, fits);
            if (receive.kind == mpi::Kind::Receive && found != messages_.end() &&
                matchOf(receive) == nullptr) {
                found->receive = receive.order;
            }
        }
    }

    const Message* matchOf(const mpi::Operation& operation) const {
        const auto found = std::ranges::find_if(messages_, [&](const Message& message) {
            return message.receive != 0 &&
                   (message.receive == operation.order || message.send == operation.order);
        });
        return found != messages_.end() ? &*found : nullptr;
    }

    bool isComplete(int rank, const mpi::Operation& operation) {
        const auto& call = operation.call;
        if (operation.kind != mpi::Kind::Collective) {
            return matchOf(operation) != nullptr ||
                   (operation.kind == mpi::Kind::Send && call.id != Ssend && operation.bytes < largeMessage);
        }
        for (int other = 0; other < static_cast<int>(program_.size()); ++other) {
            const auto& theirs = job[other].comms[0].latest;
            const bool needed =
                call.id == Bcast ? other == call.peer : call.id != Reduce || rank == call.peer;
            if (needed && (theirs.size() < operation.number || theirs[operation.number - 1].id != call.id ||
                           theirs[operation.number - 1].root != call.peer)) {
                return false;
            }
        }
        return true;
    }

    bool tryToLeave(int rank) {
        const auto& operations = job[rank].operations;
        if (!std::ranges::all_of(operations,
                                 [&](const auto& one) { return one.thread != 0 || isComplete(rank, one); })) {
            return false;
        }
        for (const auto& operation : operations) {
            if (operation.thread == 0 && operation.kind == mpi::Kind::Receive) {
                ++job.channel(rank, matchOf(operation)->from, matchOf(operation)->tag).received;
            }
        }
        job.leave(rank);
        return true;
    }

    Program program_;
    std::vector<Message> messages_;
};

TEST(Patterns, NoMomentOfACorrectProgramIsADeadlock) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        std::mt19937 random(seed);
        Machine machine(correctProgram(random));
        while (machine.move(random)) {
            const auto evidence = machine.job.evidence();
            const auto found = diagnosis::diagnose(evidence);
            ASSERT_NE(found.verdict, Verdict::Deadlock) << "seed " << seed << '\n' << found.text;
            ASSERT_TRUE(diagnosis::disagreements(evidence).empty()) << "seed " << seed << '\n' << found.text;
        }
        ASSERT_TRUE(machine.finished()) << "seed " << seed;
    }
}

TEST(Patterns, OnePlantedFaultIsDiagnosed) {
    int deadlocks = 0;
    for (unsigned seed = 0; seed < 500; ++seed) {
        std::mt19937 random(seed);
        auto program = correctProgram(random);
        plantFault(program, random);
        Machine machine(std::move(program));
        while (machine.move(random)) {
        }
        const auto found = machine.job.why();
        // Ranks in one call whose numbers disagree may or may not get through: that is reported, not proved.
        const bool reported =
            found.verdict == Verdict::Waiting && !diagnosis::disagreements(machine.job.evidence()).empty();
        ASSERT_EQ(found.verdict == Verdict::Deadlock || reported, !machine.finished())
            << "seed " << seed << '\n'
            << found.text;
        ASSERT_FALSE(found.causes.empty()) << "seed " << seed << '\n' << found.text;
        deadlocks += found.verdict == Verdict::Deadlock ? 1 : 0;
    }
    EXPECT_GT(deadlocks, 400);
}

} // namespace
} // namespace rankdbg::test
