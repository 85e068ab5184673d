// simulated-nodes NODES RANKS_A_NODE [cyclic]: given to rankdbg as the launch line, it stands in for a job
// too large to run. Each node has a real link to the session and merges with the real code; its ranks are
// made up.
//
// `print me` differs on every rank, `print residual` too and is NaN on rank 777, and anything else is 128.

#include "base/text.hpp"
#include "io/files.hpp"
#include "rank_abi/handshake.hpp"
#include "wire/channel.hpp"

#include "wire/findings.hpp"
#include <deque>
#include <fmt/core.h>

namespace {

using namespace rankdbg;

class Node {
public:
    Node(io::Loop& loop, RankSet ranks, int& living)
        : ranks_(std::move(ranks)), living_(living),
          channel_(loop, {.onMessage = [this](const wire::Down& message) { receive(message); },
                          .onLost = [this](const std::string&) { --living_; },
                          .onCongested = [](bool) {}}) {}

    Task<> arrive(const wire::Contact& contact, int run, int number, int size) {
        channel_.send(wire::up::Claim{1, ranks_, size, "simulated", "simulated"});
        return channel_.open(contact, {.host = fmt::format("node{}", number), .run = run});
    }

private:
    [[nodiscard]] Place place() const { return {"solve", "solver.f90", line_, "/simulated/solver.f90"}; }

    void stop(const RankSet& ranks, StopReason reason) {
        channel_.send(wire::up::Changes{.stopped = {{ranks, {reason, place()}}}});
    }

    void receive(const wire::Down& message) {
        if (const auto* verdict = std::get_if<wire::down::Verdict>(&message)) {
            stop(verdict->debug, StopReason::Start);
        } else if (const auto* ask = std::get_if<wire::down::Ask>(&message)) {
            const auto asked = ask->ranks & ranks_;
            channel_.send(wire::up::Reply{ask->id, answer(asked, ask->query)});
            if (std::holds_alternative<command::Resume>(ask->query)) {
                ++line_;
                stop(asked, StopReason::Step);
            }
        } else if (std::holds_alternative<wire::down::End>(message)) {
            channel_.close();
            --living_;
        }
    }

    [[nodiscard]] std::string answer(const RankSet& ranks, const wire::Query& query) const {
        wire::FindingsMerger<ValueText> merger;
        const auto* evaluate = std::get_if<wire::query::Evaluate>(&query);
        if (evaluate != nullptr && (evaluate->expression == "me" || evaluate->expression == "residual")) {
            for (const Rank rank : ranks.list()) {
                const auto residual =
                    rank.value == 777 ? "-nan(0x8000000000000)" : std::to_string(rank.value) + ".5";
                merger.add(RankSet(rank),
                           ValueText{evaluate->expression == "me" ? std::to_string(rank.value) : residual});
            }
        } else if (evaluate != nullptr) {
            merger.add(ranks, ValueText{"128"});
        } else if (std::holds_alternative<command::Where>(query)) {
            std::vector<Frame> frames(8, Frame{place()});
            for (std::size_t level = 1; level < frames.size(); ++level) {
                frames[level].place = {fmt::format("caller{}", level), "main.f90", 10, "/simulated/main.f90"};
            }
            return wire::pack(wire::Findings<Backtrace>{{{ranks, Backtrace{.frames = std::move(frames)}}}});
        }
        return merger.takePacked(); // empty findings are of any type
    }

    RankSet ranks_;
    int& living_;
    wire::Channel channel_;
    int line_ = 100;
};

} // namespace

int main(int argc, char** argv) try {
    const int count = parseInt(argc > 2 ? argv[1] : "").value();
    const int each = parseInt(argv[2]).value();
    const auto contact =
        wire::readContact(io::environmentVariable(handshake::contactVariable).value()).value();
    const int run = parseInt(io::environmentVariable(handshake::runVariable).value()).value();
    io::allowManyFiles();
    io::Loop loop;
    std::deque<Node> nodes;
    std::deque<Task<>> arriving;
    int living = count;
    for (int number = 0; number < count; ++number) {
        std::vector<RankSet::Range> ranges;
        for (int slot = 0; slot < each; ++slot) {
            const int rank = argc > 3 ? slot * count + number : number * each + slot;
            ranges.push_back({rank, rank});
        }
        arriving.push_back(nodes.emplace_back(loop, RankSet::fromRanges(ranges), living)
                               .arrive(contact, run, number, count * each));
        // One process makes every handshake, and must not leave the first ones to time out.
        if (arriving.size() > 256) {
            loop.run(arriving.front());
            arriving.pop_front();
        }
    }
    loop.runUntil([&] { return living == 0; });
} catch (const std::exception&) {
    fmt::print(stderr, "Usage: rankdbg simulated-nodes NODES RANKS_A_NODE [cyclic]\n");
    return 2;
}
