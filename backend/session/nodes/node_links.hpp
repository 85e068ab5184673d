// The connections to the job: one to each node's agent, and one to the supervisor.
#pragma once

#include "session/control/waiter.hpp"
#include "wire/findings.hpp"
#include "wire/link.hpp"
#include "wire/messages.hpp"

#include <set>

namespace rankdbg::session {

using NodeId = Id<struct NodeTag>;

struct AskOptions {
    WaitLimit limit;
    Viewpoint at;
    std::optional<std::size_t> mostValues; // beyond that many values, a summary
    // Set for a user's request, which only its limit ends. It hears of the ranks that the deadline cut off.
    std::shared_ptr<RankSet> late;
};

class NodeLinks {
public:
    struct Listener {
        std::function<void()> onSupervisor;
        std::function<void()> onSupervisorLost;
        std::function<void()> onLaunching;
        std::function<void()> onInputTaken;
        std::function<void()> onSearched;
        std::function<void(const wire::up::LauncherEnded&)> onLauncherEnded;
        std::function<wire::down::Verdict(const wire::up::Claim&)> onClaim;
        std::function<void(wire::up::Changes)> onChanges;
        std::function<void(event::Output)> onOutput;
        std::function<void(const std::string&)> onOutOfFiles;
        std::function<void(const event::Notice&)> onNotice;
    };

    NodeLinks(io::Loop& loop, Waiter& waiter, Listener listener)
        : loop_(loop), waiter_(waiter), listener_(std::move(listener)), clock_(loop) {}

    // Gives the port.
    Result<int> listen(const std::string& key, bool loopbackOnly, int graceSeconds);
    // Agents of earlier runs are sent away.
    void beginRun(int run) { run_ = run; }

    // Asks the nodes that have any of the ranks. A node that is lost or given up on yields an error for its
    // ranks. Background work gives up on a node that lags far behind the others.
    template <class Query>
    Task<wire::FindingsOf<Query>> ask(const RankSet& ranks, const Query& query, const AskOptions& options) {
        return merge<wire::AnswerTo<Query>>(gather(ranks, query, options), options.mostValues);
    }
    // As the session's background work, with no deadline.
    template <class Query>
    Task<wire::FindingsOf<Query>> ask(const RankSet& ranks, const Query& query) {
        return ask(ranks, query, background());
    }
    [[nodiscard]] AskOptions background(std::optional<io::Duration> limit = {}) const {
        return {waiter_.background().within(limit)};
    }
    // Done when the nodes have carried it out. The answers are of no use.
    Task<> tell(RankSet ranks, wire::Query query);
    // Done when the output that the ranks have written so far has arrived.
    Task<> flushOutput();

    void tellSupervisor(const wire::Down& message);
    [[nodiscard]] bool hasSupervisor() const { return supervisor_.has_value(); }
    [[nodiscard]] bool hasAgents() const;
    // Done when the agents have ended or let go of their ranks, or have had their time for it.
    Task<> dismissAgents(bool detach);
    [[nodiscard]] Groups<Label> hosts() const;

private:
    struct Node {
        std::shared_ptr<wire::Link> link;
        std::optional<wire::up::Hello> hello;
        RankSet ranks;
        int silentBeats = 0;
        bool dismissed = false;
        std::string pieces; // of a reply that is still arriving
    };
    // The asked ranks of each node, with their packed findings.
    using Replies = Groups<Result<std::string>>;
    struct Question {
        std::set<NodeId> unanswered;
        Replies replies;
        RankSet ranks;
        bool anyAnswered = false;
    };

    Task<Replies> gather(RankSet ranks, wire::Query query, AskOptions options);
    template <class T>
    static Task<wire::Findings<T>> merge(Task<Replies> gathering, std::optional<std::size_t> mostValues) {
        wire::FindingsMerger<T> merger;
        for (const auto& [ranks, bytes] : co_await gathering) {
            if (auto findings = bytes.and_then(wire::unpack<T>)) {
                merger.add(std::move(*findings));
            } else {
                merger.add(ranks, fail(findings.error()));
            }
        }
        co_return merger.take(mostValues);
    }

    void accept(std::shared_ptr<wire::Link> link);
    void receive(NodeId id, wire::Up message);
    void greet(NodeId id, const wire::up::Hello& hello);
    void lose(NodeId id, const std::string& reason);
    void checkHeartbeats(io::Duration interval);
    int pose(const RankSet& ranks, const wire::Query& query, const AskOptions& options, bool everyAgent);
    Task<WaitEnd> awaitAnswers(const Question& question, AskOptions options);
    [[nodiscard]] RankSet unansweredRanks(const Question& question) const;

    io::Loop& loop_;
    Waiter& waiter_;
    Listener listener_;
    std::unique_ptr<wire::Server> server_;
    io::Timer clock_;
    std::map<NodeId, Node> nodes_;
    std::optional<NodeId> supervisor_;
    std::map<int, Question> questions_;
    int nextNode_ = 1;
    int nextQuestion_ = 1;
    int run_ = 0;
    bool detaching_ = false;
};

} // namespace rankdbg::session
