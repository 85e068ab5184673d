#include "diagnosis/situations.hpp"

#include "base/text.hpp"
#include "diagnosis/unknowns.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>
#include <set>

namespace rankdbg::diagnosis {
namespace {

using mpi::Kind;

enum class Doing {
    Unrecorded,
    Exited,
    Finalized,
    Finalizing,
    Moving,
    Stopped,
    BeforeInit,
    Computing,
    InUnrecordedCall,
    OnWindows,
    Faulting,
    Waiting
};

struct Row {
    int rank;
    Doing doing;
    const Wait* wait = nullptr;
    const mpi::Call* call = nullptr;       // in progress, or else the last one
    const mpi::Glimpse* glimpse = nullptr; // if it names the place
};

Row rowWithoutWait(const JobView& job, int rank) {
    const RankView& view = job[rank];
    if (view.sample == nullptr) {
        return {rank, Doing::Unrecorded};
    }
    const mpi::Sample& sample = *view.sample;
    const mpi::Call* last = sample.recent.empty() ? nullptr : &sample.recent.back();
    if (sample.exited) {
        return {rank, Doing::Exited};
    }
    if (view.gone()) {
        return {rank, sample.stage == mpi::Stage::Finalized ? Doing::Finalized : Doing::Finalizing, nullptr,
                last};
    }
    if (view.onWindows && !sample.stopped) {
        return {rank, Doing::OnWindows, nullptr, nullptr,
                sample.glimpses.empty() ? nullptr : &sample.glimpses.front()};
    }
    if (view.faulting && !sample.stopped) {
        return {rank, Doing::Faulting};
    }
    if (const auto* glimpse = inUnrecordedCall(view)) {
        return {rank, Doing::InUnrecordedCall, nullptr, nullptr, glimpse};
    }
    // The line of a library's last call would tell the user nothing.
    if (view.steady && !sample.glimpses.empty() && sample.glimpses.front().behindLibrary) {
        return {rank, sample.stopped ? Doing::Stopped : Doing::Computing, nullptr, nullptr,
                &sample.glimpses.front()};
    }
    if (sample.stopped || sample.stage == mpi::Stage::BeforeInit) {
        return {rank, sample.stopped ? Doing::Stopped : Doing::BeforeInit, nullptr, last};
    }
    return view.steady ? Row{rank, Doing::Computing, nullptr, last} : Row{rank, Doing::Moving};
}

RowKey keyOf(const JobView& job, const Row& row, bool stuck) {
    RowKey key{row.rank, mpi::mix(static_cast<std::uint64_t>(row.doing), stuck ? 256 : 0), 0, 0};
    const auto add = [](std::uint64_t& hash, auto value) {
        hash = mpi::mix(hash, static_cast<std::uint64_t>(value));
    };
    if (row.call != nullptr) {
        add(key.family, row.call->site);
        add(key.family, row.call->id);
    }
    if (row.glimpse != nullptr) {
        add(key.family,
            std::hash<std::string>()(placeText(row.glimpse->place) +
                                     (row.doing == Doing::OnWindows ? "" : row.glimpse->call.value_or(""))));
    }
    if (row.wait == nullptr) {
        return key;
    }
    const RankView& view = job[row.rank];
    add(key.family, row.wait->needs.empty());
    add(key.family, view.sample->otherThreads);
    const auto addEnvelope = [&](const mpi::Call& call, bool rooted) {
        const auto rest = mpi::mix(commKey(view, call), static_cast<std::uint64_t>(call.tag));
        add(key.absolute, mpi::mix(rest, static_cast<std::uint64_t>(call.peer)));
        add(key.relative,
            call.peer < 0 || rooted
                ? key.absolute
                : mpi::mix(~rest, static_cast<std::uint64_t>(distance(row.rank, call.peer, job.size()))));
    };
    for (const Need& need : row.wait->needs) {
        addEnvelope(need.operation->call, need.operation->kind == Kind::Collective);
        add(key.absolute, need.operation->call.site);
        add(key.relative, need.operation->call.site);
    }
    if (mpi::specOf(row.call->id).role == mpi::Role::TryProbe) {
        addEnvelope(*row.call, false);
    }
    return key;
}

std::string envelopeText(const JobView& job, int rank, const mpi::Call& call, Kind kind, Style style) {
    std::vector<std::string> parts;
    if (kind == Kind::Lock) {
        parts.emplace_back(call.tag == mpi::exclusive ? "exclusive" : "shared");
        parts.push_back(call.peer == mpi::any ? "every target"
                                              : "target " + peerText(rank, call.peer, job.size(), style));
    } else if (kind == Kind::Collective) {
        if (call.peer >= 0) {
            parts.push_back(fmt::format("root {}", call.peer));
        }
    } else {
        const auto* side = kind == Kind::Send ? "destination " : "source ";
        parts.push_back(call.peer == mpi::any ? "any source"
                                              : side + peerText(rank, call.peer, job.size(), style));
        parts.push_back(call.tag == mpi::any ? "any tag" : fmt::format("tag {}", call.tag));
    }
    if (kind == Kind::Collective || call.comm != 0) {
        parts.push_back(commText(job, rank, call));
    }
    return join(parts, ", ");
}

std::string argumentsOf(const JobView& job, const Wait& wait, Style style) {
    constexpr std::size_t most = 3;
    const mpi::Call& call = wait.thread->call;
    if (mpi::specOf(call.id).role == mpi::Role::TryProbe) {
        return envelopeText(job, wait.rank, call, Kind::Probe, style);
    }
    std::vector<std::string> parts;
    for (const Need& need : wait.needs) {
        const mpi::Operation& operation = *need.operation;
        if (parts.size() == most) {
            parts.push_back(fmt::format("{} more", wait.needs.size() - most));
            break;
        }
        auto text = envelopeText(job, wait.rank, operation.call, operation.kind, style);
        parts.push_back(operation.call.id == call.id
                            ? text
                            : fmt::format("{}{}: {}", mpi::specOf(operation.call.id).name,
                                          atPlace(job.place(operation.call.site)), text));
    }
    return join(parts, "; ");
}

// The ranks that a row's ranks wait for, sorted by what is wanted of them.
struct Wanted {
    RankCollector senders;
    RankCollector anySenders;
    RankCollector receivers;
    RankCollector joiners;
    RankCollector holders;
    std::set<const RankSet*> seen;

    void add(const Need& need) {
        const auto kind = need.operation->kind;
        auto& ranks = kind == Kind::Collective ? joiners
                      : kind == Kind::Lock     ? holders
                      : kind == Kind::Send     ? receivers
                      : need.peers != nullptr  ? anySenders
                                               : senders;
        if (need.peers == nullptr) {
            ranks.add(need.peer);
        } else if (seen.insert(need.peers).second) {
            ranks.add(*need.peers);
        }
    }
};

void describeWaits(const JobView& job, const std::vector<Row>& rows, const MergedRow& merged,
                   Situation& out) {
    const Wait& first = *rows[merged.members.front()].wait;
    const bool one = merged.ranks.size() == 1;
    Wanted wanted;
    for (const auto member : merged.members) {
        for (const Need& need : rows[member].wait->needs) {
            wanted.add(need);
        }
    }
    if (const auto arguments = argumentsOf(job, first, merged.style); !arguments.empty()) {
        out.arguments = merged.style == Style::Various ? "peers or tags vary" : arguments;
    }
    const auto others = wanted.anySenders.set() - (one ? merged.ranks : RankSet());
    const auto named = [&](const RankCollector& ranks) {
        return merged.style == Style::Relative && first.needs.size() == 1 && first.needs.front().peer >= 0
                   ? peerText(first.rank, first.needs.front().peer, job.size(), merged.style)
                   : brief(ranks.set());
    };
    std::vector<std::string> parts;
    const auto want = [&](const RankCollector& ranks, const std::string& text) {
        if (!ranks.empty()) {
            parts.push_back(text);
        }
    };
    want(wanted.senders, "for a message from " + named(wanted.senders));
    want(wanted.anySenders,
         others.empty() ? "for a message from itself" : "for a message from any of " + brief(others));
    want(wanted.receivers, "for " + named(wanted.receivers) + " to receive");
    want(wanted.joiners, "for " + brief(wanted.joiners.set()) + " to join");
    want(wanted.holders, "for " + brief(wanted.holders.set()) + " to unlock");
    const auto& spec = mpi::specOf(first.thread->call.id);
    const bool polls = !first.thread->blocking;
    if (parts.empty()) {
        out.text = polls                       ? (one ? "polls" : "poll")
                   : isUnexplained(job, first) ? "the records do not say whom this waits for"
                                               : "under way: no partner is missing";
        return;
    }
    const bool anyOf = spec.on < 0 && spec.needs == mpi::Needs::Some;
    out.text = fmt::format(
        "{}{} {}{}", polls ? "poll" : "wait", one ? "s" : "", join(parts, anyOf ? " or " : " and "),
        job[first.rank].sample->otherThreads && !polls ? "; another thread may still act" : "");
    out.waitsFor =
        wanted.senders.set() | others | wanted.receivers.set() | wanted.joiners.set() | wanted.holders.set();
}

std::string textOf(Doing doing) {
    switch (doing) {
    case Doing::Unrecorded:
        return "no records";
    case Doing::Exited:
        return "exited";
    case Doing::Finalized:
        return "past MPI_Finalize";
    case Doing::Finalizing:
        return "will send and receive no more";
    case Doing::Moving:
        return "making MPI calls";
    case Doing::Stopped:
        return "stopped by the debugger";
    case Doing::InUnrecordedCall:
        return "not recorded: it may be waiting";
    case Doing::OnWindows:
        return "only one-sided calls: it may be polling";
    case Doing::Faulting:
        return "the same fault again and again";
    case Doing::BeforeInit:
        return "not yet through MPI_Init";
    default:
        return "computing outside MPI";
    }
}

} // namespace

Groups<Situation> describeSituations(const JobView& job, const WaitGraph& graph, bool proved) {
    std::vector<Row> rows;
    auto wait = graph.waits().begin();
    for (int rank = 0; rank < job.size(); ++rank) {
        if (wait == graph.waits().end() || wait->rank != rank) {
            rows.push_back(rowWithoutWait(job, rank));
        }
        for (; wait != graph.waits().end() && wait->rank == rank; ++wait) {
            rows.push_back({rank, Doing::Waiting, &*wait, &wait->thread->call});
        }
    }
    std::vector<RowKey> keys;
    keys.reserve(rows.size());
    for (const Row& row : rows) {
        keys.push_back(keyOf(job, row, proved && graph.stuck(row.rank)));
    }
    Groups<Situation> groups;
    for (const auto& merged : mergeRows(keys, 8)) {
        const Row& row = rows[merged.members.front()];
        Situation situation{.text = textOf(row.doing), .stuck = proved && graph.stuck(row.rank)};
        if (row.doing == Doing::Waiting || (row.doing == Doing::Finalizing && row.call != nullptr)) {
            situation.call = mpi::specOf(row.call->id).name;
            situation.place = job.place(row.call->site);
        } else if (row.call != nullptr && row.doing != Doing::Finalized) {
            situation.text += fmt::format(", after {}{}", mpi::specOf(row.call->id).name,
                                          atPlace(job.place(row.call->site)));
        }
        if (row.wait != nullptr) {
            describeWaits(job, rows, merged, situation);
        }
        const auto* glimpse = row.wait != nullptr ? job[row.rank].glimpseOf(*row.wait->thread) : row.glimpse;
        if (row.glimpse != nullptr) {
            situation.call = row.doing == Doing::InUnrecordedCall ? glimpse->call : std::nullopt;
            situation.place = glimpse->place;
        }
        if (row.doing == Doing::OnWindows) { // which of the loop's calls it is in is chance
            situation.call = "MPI_Win_*";
        }
        if (glimpse != nullptr && situation.call && placeText(glimpse->place) == placeText(situation.place)) {
            situation.through = glimpse->through;
        }
        groups.push_back({merged.ranks, std::move(situation)});
    }
    return groups;
}

std::string tabulateSituations(const Groups<Situation>& rows) {
    constexpr std::size_t most = 24;
    std::vector<std::vector<std::string>> cells;
    RankSet rest;
    for (const auto& [ranks, row] : rows) {
        if (cells.size() >= most) {
            rest |= ranks;
        } else if (row.call) {
            cells.push_back({brief(ranks), *row.call + (row.arguments ? " (" + *row.arguments + ')' : ""),
                             placeText(row.place) + (row.through ? ", in " + *row.through : ""), row.text});
        } else if (const auto place = placeText(row.place); !place.empty()) {
            cells.push_back({brief(ranks), "outside MPI", place, row.text});
        } else {
            cells.push_back({brief(ranks), row.text});
        }
    }
    return tabulate(cells) +
           (rest.empty() ? ""
                         : fmt::format("  and {} more rows, for {}\n", rows.size() - most, subject(rest)));
}

} // namespace rankdbg::diagnosis
