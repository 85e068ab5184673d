#include "agent/node/node.hpp"

#include "io/files.hpp"

#include "base/durations.hpp"
#include "io/gdb_program.hpp"
#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {

using Decision = handshake::Decision::Kind;

Node::Node(io::Loop& loop, Result<wire::Contact> contact, int run, RelayProcess relay)
    : loop_(loop), contact_(contact.value_or(wire::Contact{})),
      channel_(loop,
               {.onMessage = [this](wire::Down message) { receive(std::move(message)); },
                .onLost = [this](const std::string& reason) { end(contact_.search.has_value(), reason); },
                .onCongested = [this](bool congested) { output_.pause(congested); }}),
      output_(loop, std::move(relay),
              {[this](event::Output output) { channel_.send(std::move(output)); },
               [this](event::Notice notice) { channel_.send(std::move(notice)); }}),
      reporter_(channel_, output_), claimTimer_(loop) {
    loop.onSignal(SIGTERM, [this] { end(contact_.search.has_value(), "The job is being ended."); });
    if (contact) {
        contact_.gdb = contact_.gdbIsNamed ? contact_.gdb : io::bestGdb(contact_.gdb);
        channel_.open(contact_, {.role = wire::Role::Agent, .host = io::hostName(), .run = run});
    } else {
        end(false, contact.error().message);
    }
}

Task<> Node::admit(std::shared_ptr<ArrivingRank> arrival) {
    arrivals_.insert(arrival);
    std::optional<GdbSlot> slot;
    if (contact_.debugsAll && ranks_.empty() && !endReason_) {
        slot = reserveSlot(arrival->pid(), programOf(arrival->pid()));
    }
    const auto identity = co_await arrival->introduction();
    wire::down::Verdict verdict;
    if (identity && !endReason_) {
        verdict = co_await claim(*identity);
    }
    DebuggedRank* rank = nullptr;
    if (identity && verdict.debug.contains(identity->rank) && !endReason_) {
        auto attaching = attach(*identity, slot ? *slot : reserveSlot(identity->pid, identity->program));
        const auto attached = co_await attaching;
        if (!attached) {
            co_return; // it stays held, and the session ends the job
        }
        rank = *attached;
    }
    arrivals_.erase(arrival);
    if (endReason_ || !identity) {
        arrival->dismiss(detaching_ ? Decision::Proceed : Decision::Fail, endReason_.value_or(""));
        co_return;
    }
    const auto descriptors = arrival->descriptors();
    const bool labelled = verdict.chosen && descriptors && output_.add(identity->rank, *descriptors);
    arrival->dismiss(labelled ? Decision::Label : Decision::Proceed);
    if (rank != nullptr) {
        rank->start(true);
    }
}

void Node::adopt(const std::vector<Identity>& found) {
    for (const auto& identity : found) {
        adoptOne(identity);
    }
    sendClaims();
    channel_.send(wire::up::Searched{});
}

Task<> Node::adoptOne(Identity identity) {
    const auto verdict = co_await claim(identity);
    if (verdict.debug.contains(identity.rank) && !endReason_) {
        auto attaching = attach(identity, reserveSlot(identity.pid, identity.program));
        if (const auto rank = co_await attaching; rank && !endReason_) {
            (*rank)->start(false);
        }
    }
}

Node::GdbSlot Node::reserveSlot(int pid, const std::string& program) {
    const bool ownRoot = RankRoot::isNeededBy(pid);
    auto known = std::ranges::find_if(files_, [&](const Files& files) {
        return files.root ? ownRoot && files.root->serves(pid) : !ownRoot;
    });
    if (known == files_.end()) {
        auto opened = ownRoot ? RankRoot::open(pid) : std::unique_ptr<RankRoot>();
        if (!opened) {
            const Promise<Result<mi::InferiorId>> failed;
            failed.resolve(fail(opened.error()));
            return {nullptr, failed.task()};
        }
        known = files_.insert(known, {std::move(*opened)});
    }
    Files& files = *known;
    if (files.gdb == nullptr || files.gdb->reserved() >= contact_.ranksPerGdb) {
        files.gdb = gdbs_
                        .emplace_back(std::make_unique<SharedGdb>(loop_, contact_,
                                                                  static_cast<int>(gdbs_.size()), reporter_))
                        .get();
        if (files.root) {
            files.gdb->findFilesBelow(files.root->folder());
        }
    }
    return files.root ? GdbSlot{files.gdb, files.gdb->reserve(files.root->fileOfProgram(program)),
                                files.root->folder()}
                      : GdbSlot{files.gdb, files.gdb->reserve(program)};
}

Task<Result<DebuggedRank*>> Node::attach(Identity identity, GdbSlot slot) {
    const auto inferior = co_await slot.inferior;
    if (!inferior) {
        auto reason = inferior.error().message;
        if (slot.gdb != nullptr) {
            reason = fmt::format("GDB does not start on {}: {} Name one that works there with --gdb, or "
                                 "install rankdbg's full tarball, which carries one.",
                                 io::hostName(), reason);
        }
        reporter_.lost(identity.rank, reason);
        co_return fail(reason);
    }
    identity.root = slot.root;
    auto& rank = slot.gdb->add(identity, *inferior);
    ranks_[identity.rank] = &rank;
    // One at a time in each GDB: with attaches overlapping, GDB 13 never reported some main threads' stops.
    const Promise<> turnOver;
    if (auto earlier = std::exchange(lastAttach_[slot.gdb], turnOver.task())) {
        co_await *earlier;
    }
    Result<> attached = fail(endReason_.value_or(""));
    if (!endReason_) {
        attached = co_await rank.attach();
    }
    turnOver.resolve();
    if (!attached) {
        rank.lost(attached.error().message);
    }
    co_return attached.map([&] { return &rank; });
}

// Ranks that arrive together share one message.
Task<wire::down::Verdict> Node::claim(const Identity& identity) {
    auto open = std::ranges::find_if(unsent_, [&](const OpenClaim& other) {
        return other.claim.size == identity.size && other.claim.program == identity.program &&
               other.claim.world == identity.world && !other.claim.ranks.contains(identity.rank);
    });
    if (open == unsent_.end()) {
        const wire::up::Claim fresh{nextTicket_++, {}, identity.size, identity.program, identity.world};
        open = unsent_.insert(open, OpenClaim{fresh});
    }
    open->claim.ranks |= RankSet(identity.rank);
    if (!claimTimer_.active()) {
        claimTimer_.start(durations::gatherClaims, [this] { sendClaims(); });
    }
    return open->waiters.emplace_back().task();
}

void Node::sendClaims() {
    for (auto& open : std::exchange(unsent_, {})) {
        channel_.send(open.claim);
        sent_[open.claim.ticket] = std::move(open);
    }
}

void Node::receive(wire::Down message) {
    std::visit(Overloaded{
                   [this](wire::down::Verdict& verdict) {
                       if (const auto open = sent_.extract(verdict.ticket)) {
                           for (const auto& waiter : open.mapped().waiters) {
                               waiter.resolve(verdict);
                           }
                       }
                   },
                   [this](wire::down::Ask& ask) { answer(std::move(ask)); },
                   [this](wire::down::Abandon& abandon) {
                       if (const auto fanOut = fanOuts_.find(abandon.id); fanOut != fanOuts_.end()) {
                           std::shared_ptr(fanOut->second)
                               ->giveUp(abandon.cancelled ? ErrorKind::Cancelled : ErrorKind::TimedOut);
                       }
                   },
                   [this](wire::down::End& order) { end(order.detach, "The session has ended."); },
                   [](const auto& /*forTheSupervisor*/) {},
               },
               message);
}

Task<> Node::answer(wire::down::Ask ask) {
    std::vector<DebuggedRank*> asked;
    for (const auto& [number, rank] : ranks_) {
        if (ask.ranks.contains(number)) {
            asked.push_back(rank);
        }
    }
    if (std::holds_alternative<wire::query::FlushOutput>(ask.query)) {
        co_await output_.flush();
    }
    const auto fanOut = fanOuts_[ask.id] = std::make_shared<QueryFanOut>(loop_, std::move(asked));
    auto findings = co_await fanOut->run(ask);
    fanOuts_.erase(ask.id);
    constexpr std::size_t piece = 4U << 20U;
    std::size_t sent = 0;
    for (; findings.size() - sent > piece; sent += piece) {
        channel_.send(wire::up::Reply{ask.id, findings.substr(sent, piece), true});
    }
    channel_.send(wire::up::Reply{ask.id, std::move(findings.erase(0, sent))});
}

Task<> Node::end(bool detach, std::string reason) {
    if (endReason_) {
        co_return;
    }
    endReason_ = reason;
    detaching_ = detach;
    reporter_.silence();
    sendClaims();
    for (const auto& [ticket, open] : std::exchange(sent_, {})) {
        for (const auto& waiter : open.waiters) {
            waiter.resolve();
        }
    }
    if (detach) {
        for (auto& [gdb, attaching] : std::exchange(lastAttach_, {})) {
            co_await *attaching;
        }
        std::vector<Task<>> detaching;
        detaching.reserve(ranks_.size());
        for (const auto& [number, rank] : ranks_) {
            detaching.push_back(rank->detach());
        }
        for (auto& detached : detaching) {
            co_await detached;
        }
    } else {
        for (const auto& [number, rank] : ranks_) {
            rank->kill();
        }
    }
    for (const auto& gdb : gdbs_) {
        gdb->kill();
        co_await gdb->ended();
    }
    files_.clear();
    // A rank that is still in MPI_Init learns afterwards why it cannot go on, or that it runs free.
    const io::Duration patience = detach               ? durations::lingerDetached
                                  : channel_.wasOpen() ? io::Duration()
                                                       : durations::lingerUnconnected;
    for (io::Duration waited{};
         waited < patience && (waited < durations::lingerAtLeast || !arrivals_.empty());
         waited += durations::lingerPoll) {
        co_await loop_.sleep(durations::lingerPoll);
    }
    for (const auto& arrival : arrivals_) {
        arrival->dismiss(detach ? Decision::Proceed : Decision::Fail, reason);
    }
    if (!detach) {
        output_.pause(false);
        co_await output_.flush();
        output_.kill();
    }
    finished_.resolve(channel_.wasOpen() ? Result<>() : fail(reason));
}

} // namespace rankdbg::agent
