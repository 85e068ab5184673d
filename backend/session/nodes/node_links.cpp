#include "session/nodes/node_links.hpp"

#include "wire/channel.hpp"

#include "base/durations.hpp"
#include <fmt/core.h>
#include <sys/resource.h>

namespace rankdbg::session {

Result<int> NodeLinks::listen(const std::string& key, bool loopbackOnly, int graceSeconds) {
    auto server =
        wire::Server::open(loop_, key, loopbackOnly, [this](auto link) { accept(std::move(link)); });
    if (!server) {
        return fail(server.error());
    }
    server_ = std::move(*server);
    checkHeartbeats(wire::heartbeatInterval(graceSeconds));
    return server_->port();
}

void NodeLinks::accept(std::shared_ptr<wire::Link> link) {
    const NodeId id{nextNode_++};
    nodes_[id].link = link;
    constexpr rlim_t ownFiles = 32;
    if (rlimit files{};
        ::getrlimit(RLIMIT_NOFILE, &files) == 0 && nodes_.size() + ownFiles > files.rlim_cur) {
        listener_.onOutOfFiles(fmt::format(
            "The session needs an open file for each node, and may have only {} in all. Have the hard limit "
            "(`ulimit -Hn`) raised, or use fewer nodes.",
            files.rlim_cur));
    }
    link->start({.onFrame =
                     [this, id](std::string_view frame) {
                         nodes_.at(id).silentBeats = 0;
                         if (frame.empty()) {
                             return;
                         }
                         if (auto message = wire::decode<wire::Up>(frame)) {
                             receive(id, std::move(*message));
                         } else {
                             lose(id, "it sent a message that cannot be read");
                         }
                     },
                 .onClosed = [this, id](const std::string& reason) { lose(id, reason); }});
}

void NodeLinks::greet(NodeId id, const wire::up::Hello& hello) {
    Node& node = nodes_.at(id);
    node.hello = hello;
    if (hello.role == wire::Role::Supervisor && !supervisor_) {
        supervisor_ = id;
        listener_.onSupervisor();
    } else if (hello.role == wire::Role::Supervisor || hello.run != run_) {
        node.dismissed = true;
        node.link->send(wire::encode(wire::Down(wire::down::End{detaching_})));
    }
}

void NodeLinks::receive(NodeId id, wire::Up message) {
    Node& node = nodes_.at(id);
    if (node.dismissed) {
        return;
    }
    std::visit(Overloaded{
                   [&](const wire::up::Hello& hello) { greet(id, hello); },
                   [&](const wire::up::Claim& claim) {
                       const auto verdict = listener_.onClaim(claim);
                       node.ranks |= verdict.debug;
                       node.link->send(wire::encode(wire::Down(verdict)));
                   },
                   [&](wire::up::Changes& changes) { listener_.onChanges(std::move(changes)); },
                   [&](wire::up::Reply& reply) {
                       node.pieces += reply.findings;
                       if (reply.more) {
                           return;
                       }
                       reply.findings = std::exchange(node.pieces, {});
                       const auto found = questions_.find(reply.id);
                       if (found != questions_.end() && found->second.unanswered.erase(id) != 0) {
                           found->second.replies.push_back(
                               {found->second.ranks & node.ranks, std::move(reply.findings)});
                           found->second.anyAnswered = true;
                       }
                   },
                   [&](const wire::up::Searched&) { listener_.onSearched(); },
                   [&](const wire::up::Launching&) { listener_.onLaunching(); },
                   [&](const wire::up::InputTaken&) { listener_.onInputTaken(); },
                   [&](const wire::up::LauncherEnded& ended) { listener_.onLauncherEnded(ended); },
                   [&](event::Output& output) { listener_.onOutput(std::move(output)); },
                   [&](const event::Notice& notice) { listener_.onNotice(notice); },
               },
               message);
    waiter_.notify();
}

void NodeLinks::lose(NodeId id, const std::string& reason) {
    const Node node = std::move(nodes_.extract(id).mapped());
    node.link->close();
    const auto why =
        fmt::format("The agent on {} is gone: {}.", node.hello ? node.hello->host : "a node", reason);
    for (auto& [number, question] : questions_) {
        if (question.unanswered.erase(id) != 0) {
            question.replies.push_back({question.ranks & node.ranks, fail(ErrorKind::Lost, why)});
        }
    }
    if (id == supervisor_) {
        supervisor_.reset();
        listener_.onSupervisorLost();
    } else if (!node.dismissed && !node.ranks.empty()) {
        listener_.onChanges({.lost = {{node.ranks, {why}}}});
    }
    waiter_.notify();
}

// Counts beats rather than time, so that a session that was suspended does not blame its nodes.
void NodeLinks::checkHeartbeats(io::Duration interval) {
    constexpr int mostSilent = 9; // as long as the node itself waits, within the grace time
    std::vector<NodeId> silent;
    for (auto& [id, node] : nodes_) {
        if (++node.silentBeats > mostSilent) {
            silent.push_back(id);
        }
    }
    for (const auto id : silent) {
        lose(id, fmt::format("nothing heard for {} s", (interval * mostSilent).count() / 1000));
    }
    clock_.start(interval, [this, interval] { checkHeartbeats(interval); });
}

int NodeLinks::pose(const RankSet& ranks, const wire::Query& query, const AskOptions& options,
                    bool everyAgent) {
    const int number = nextQuestion_++;
    Question& question = questions_[number];
    question.ranks = ranks;
    const auto frameFor = [&](const RankSet& those) {
        return wire::encode(
            wire::Down(wire::down::Ask{number, those, query, options.at, options.late != nullptr}));
    };
    // An agent picks its own ranks from any set, so a short one needs only one frame for all.
    constexpr std::size_t fewRanges = 16;
    const auto common = ranks.ranges().size() <= fewRanges ? std::optional(frameFor(ranks)) : std::nullopt;
    for (auto& [id, node] : nodes_) {
        const auto theirs = ranks & node.ranks;
        if (node.hello && id != supervisor_ && !node.dismissed && (everyAgent || !theirs.empty())) {
            question.unanswered.insert(id);
            node.link->send(common ? *common : frameFor(theirs));
        }
    }
    return number;
}

RankSet NodeLinks::unansweredRanks(const Question& question) const {
    RankSet ranks;
    for (const auto id : question.unanswered) {
        ranks |= question.ranks & nodes_.at(id).ranks;
    }
    return ranks;
}

Task<WaitEnd> NodeLinks::awaitAnswers(const Question& question, AskOptions options) {
    const auto answered = [&] { return question.unanswered.empty(); };
    if (options.late) {
        io::Timer slow(loop_);
        slow.start(durations::stillAsking, [&] {
            listener_.onNotice(
                {Severity::Info,
                 fmt::format("Still waiting for an answer among {}. Ctrl-C or a time-out ends the wait.",
                             unansweredRanks(question).describe())});
        });
        co_return co_await waiter_.until(answered, options.limit);
    }
    auto end = co_await waiter_.until([&] { return answered() || question.anyAnswered; }, options.limit);
    while (end == WaitEnd::Done && !answered()) {
        const auto before = question.unanswered.size();
        const auto next = options.limit.withoutDeadline().within(durations::slowestNode);
        end = co_await waiter_.until([&] { return question.unanswered.size() < before; }, next);
    }
    co_return end;
}

Task<NodeLinks::Replies> NodeLinks::gather(RankSet ranks, wire::Query query, AskOptions options) {
    const int number = pose(ranks, query, options, false);
    Question& question = questions_.at(number);
    const auto answered = [&] { return question.unanswered.empty(); };
    const auto end = co_await awaitAnswers(question, options);
    if (!answered()) {
        // A healthy node is not hurried: a request behind this one may be all that ended the wait.
        co_await waiter_.until(answered, WaitLimit::after(durations::lastAnswer));
        if (options.late && end == WaitEnd::TimedOut) {
            *options.late |= unansweredRanks(question);
        }
        for (const auto id : question.unanswered) {
            const wire::down::Abandon abandon{number, end == WaitEnd::Cancelled};
            nodes_.at(id).link->send(wire::encode(wire::Down(abandon)));
        }
        co_await waiter_.until(answered, WaitLimit::after(durations::lastAnswer));
    }
    const auto kind = end == WaitEnd::Cancelled ? ErrorKind::Cancelled : ErrorKind::TimedOut;
    for (const auto id : question.unanswered) {
        const Node& node = nodes_.at(id);
        question.replies.push_back({ranks & node.ranks, fail(kind, node.hello->host + " has not answered.")});
    }
    co_return std::move(questions_.extract(number).mapped().replies);
}

Task<> NodeLinks::tell(RankSet ranks, wire::Query query) {
    const auto options = background();
    co_await gather(ranks, query, options);
}

Task<> NodeLinks::flushOutput() {
    const int number = pose({}, wire::query::FlushOutput{}, {}, true);
    co_await waiter_.until([&] { return questions_.at(number).unanswered.empty(); },
                           WaitLimit::after(durations::outputFlush));
    questions_.erase(number);
}

void NodeLinks::tellSupervisor(const wire::Down& message) {
    if (supervisor_) {
        nodes_.at(*supervisor_).link->send(wire::encode(message));
    }
}

bool NodeLinks::hasAgents() const {
    return nodes_.size() > (supervisor_ ? 1U : 0U);
}

Task<> NodeLinks::dismissAgents(bool detach) {
    run_ = -1;
    detaching_ = detach;
    for (auto& [id, node] : nodes_) {
        if (id != supervisor_ && node.hello) {
            node.dismissed = true;
            node.link->send(wire::encode(wire::Down(wire::down::End{detach})));
        }
    }
    const auto limit = WaitLimit::after(detach ? durations::agentsDetach : durations::agentsEnd);
    co_await waiter_.until([this] { return !hasAgents(); }, limit);
}

Groups<Label> NodeLinks::hosts() const {
    Merger<Label> merger;
    for (const auto& [id, node] : nodes_) {
        if (node.hello && !node.dismissed) {
            merger.add(node.ranks, {.value = node.hello->host});
        }
    }
    return merger.take();
}

} // namespace rankdbg::session
