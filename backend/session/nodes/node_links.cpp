#include "session/nodes/node_links.hpp"

#include "wire/channel.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

namespace rankdbg::session {

using namespace std::chrono_literals;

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
                       const auto found = questions_.find(reply.id);
                       if (found != questions_.end() && found->second.unanswered.erase(id) != 0) {
                           found->second.merger.add(std::move(reply.findings));
                           found->second.anyAnswered = true;
                       }
                   },
                   [&](const wire::up::Searched&) { listener_.onSearched(); },
                   [&](const wire::up::Launching&) { listener_.onLaunching(); },
                   [&](const wire::up::InputTaken&) { listener_.onInputTaken(); },
                   [&](const wire::up::LauncherEnded& ended) { listener_.onLauncherEnded(ended); },
                   [&](event::Output& output) { listener_.onOutput(std::move(output)); },
               },
               message);
    waiter_.notify();
}

void NodeLinks::lose(NodeId id, const std::string& reason) {
    const Node node = std::move(nodes_.extract(id).mapped());
    node.link->close();
    const auto failure = Answer::failure(
        fmt::format("The agent on {} is gone: {}.", node.hello ? node.hello->host : "a node", reason));
    for (auto& [number, question] : questions_) {
        if (question.unanswered.erase(id) != 0) {
            question.merger.add(question.ranks & node.ranks, failure);
        }
    }
    if (id == supervisor_) {
        supervisor_.reset();
        listener_.onSupervisorLost();
    } else if (!node.dismissed && !node.ranks.empty()) {
        listener_.onChanges({.lost = {{node.ranks, failure}}});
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

int NodeLinks::pose(const RankSet& ranks, const wire::Query& query, bool everyAgent) {
    const int number = nextQuestion_++;
    Question& question = questions_[number];
    question.ranks = ranks;
    const auto frameFor = [&](const RankSet& those) {
        return wire::encode(wire::Down(wire::down::Ask{number, those, query}));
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

Task<wire::Findings> NodeLinks::ask(RankSet ranks, wire::Query query, std::optional<io::Duration> limit,
                                    std::optional<std::size_t> mostValues) {
    const int number = pose(ranks, query, false);
    Question& question = questions_.at(number);
    const auto answered = [&] { return question.unanswered.empty(); };
    auto end = co_await waiter_.untilOrAbandoned([&] { return answered() || question.anyAnswered; }, limit);
    while (end == WaitEnd::Done && !answered()) {
        const auto before = question.unanswered.size();
        end = co_await waiter_.untilOrAbandoned([&] { return question.unanswered.size() < before; }, 15s);
    }
    if (!answered()) {
        // A healthy node is not hurried: a request behind this one may be all that ended the wait.
        co_await waiter_.until(answered, 1s);
        for (const auto id : question.unanswered) {
            nodes_.at(id).link->send(wire::encode(wire::Down(wire::down::Abandon{number})));
        }
        co_await waiter_.until(answered, 1s);
    }
    for (const auto id : question.unanswered) {
        const Node& node = nodes_.at(id);
        question.merger.add(ranks & node.ranks, Answer::failure(node.hello->host + " has not answered."));
    }
    auto findings = question.merger.take(mostValues);
    questions_.erase(number);
    co_return findings;
}

Task<> NodeLinks::flushOutput() {
    const int number = pose({}, wire::query::FlushOutput{}, true);
    co_await waiter_.until([&] { return questions_.at(number).unanswered.empty(); }, 2s);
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
    const io::Duration limit = detach ? 60s : 2s;
    co_await waiter_.until([this] { return !hasAgents(); }, limit);
}

Answers NodeLinks::hosts() const {
    Merger<Answer> merger;
    for (const auto& [id, node] : nodes_) {
        if (node.hello && !node.dismissed) {
            merger.add(node.ranks, {.value = node.hello->host});
        }
    }
    return merger.take();
}

} // namespace rankdbg::session
