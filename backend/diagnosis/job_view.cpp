#include "diagnosis/job_view.hpp"

#include <tuple>

namespace rankdbg::diagnosis {
namespace {

using Envelope = std::tuple<std::uint64_t, int, int>;

Envelope envelopeOf(const Inflow& inflow) {
    return {inflow.comm, inflow.source, inflow.tag};
}

RankSet expand(const std::vector<mpi::Run>& runs, int worldSize) {
    RankCollector ranks;
    for (const auto& run : runs) {
        for (long index = 0; index < std::min(run.count, worldSize); ++index) {
            if (const long rank = run.first + run.stride * index; rank >= 0 && rank < worldSize) {
                ranks.add(static_cast<int>(rank));
            }
        }
    }
    return ranks.set();
}

std::vector<std::size_t> receivesInOrder(const mpi::Sample& sample) {
    std::vector<std::size_t> receives;
    for (std::size_t index = 0; index < sample.operations.size(); ++index) {
        const auto kind = sample.operations[index].kind;
        if (kind == mpi::Kind::Receive || kind == mpi::Kind::Probe) {
            receives.push_back(index);
        }
    }
    std::ranges::sort(receives, {}, [&](std::size_t index) { return sample.operations[index].order; });
    return receives;
}

// Gives each receive a message if any order of arrival could. Equal receives match in the order of their
// posting, so the nth needs n messages. What an exact receive takes is lost to later wildcards, unless an
// earlier wildcard may have taken it instead.
void matchReceives(RankView& rank) {
    const mpi::Sample& sample = *rank.sample;
    rank.mayMatch.assign(sample.operations.size(), false);
    if (rank.inbox.empty()) {
        return;
    }
    std::map<Envelope, std::int64_t> posted;
    std::map<Envelope, std::int64_t> offered; // messages for each wildcard, when it was first posted
    std::map<Envelope, std::int64_t> taken;
    const bool ordered = sample.threads.size() <= 1; // threads race between our record and the library
    const auto offer = [&](const Envelope& wanted) {
        const auto [comm, source, tag] = wanted;
        std::int64_t sum = 0;
        for (const Inflow& inflow : rank.inbox) {
            if (inflow.comm == comm && (source == mpi::any || source == inflow.source) &&
                (tag == mpi::any || tag == inflow.tag)) {
                const auto claimed = taken.find(envelopeOf(inflow));
                sum += std::max<std::int64_t>(0, inflow.unreceived -
                                                     (claimed != taken.end() ? claimed->second : 0));
            }
        }
        return sum;
    };
    for (const auto index : receivesInOrder(sample)) {
        const auto& operation = sample.operations[index];
        const Envelope wanted{rank.commId(operation.call), operation.call.peer, operation.call.tag};
        const bool wildcard = operation.call.peer == mpi::any || operation.call.tag == mpi::any;
        if (wildcard && !offered.contains(wanted)) {
            offered[wanted] = offer(wanted);
        }
        const Inflow* exact = rank.inflow(std::get<0>(wanted), operation.call.peer, operation.call.tag);
        const auto available = wildcard ? offered[wanted] : exact != nullptr ? exact->unreceived : 0;
        rank.mayMatch[index] = available > (ordered ? posted[wanted] : 0);
        if (operation.kind == mpi::Kind::Receive && !operation.cancelled) {
            ++posted[wanted];
            taken[wanted] += ordered && !wildcard && offered.empty() ? 1 : 0;
        }
    }
    // A receive that is being cancelled may have matched first, so it counts when a send is classified.
    for (const auto& operation : sample.operations) {
        if (operation.kind == mpi::Kind::Receive && operation.cancelled) {
            ++posted[{rank.commId(operation.call), operation.call.peer, operation.call.tag}];
        }
    }
    for (Inflow& inflow : rank.inbox) {
        for (const int source : {inflow.source, mpi::any}) {
            for (const int tag : {inflow.tag, mpi::any}) {
                const auto found = posted.find({inflow.comm, source, tag});
                inflow.posted += found != posted.end() ? found->second : 0;
            }
        }
    }
}

} // namespace

void RankCollector::add(int rank) {
    if (!ranges_.empty() && rank >= ranges_.back().first && rank <= ranges_.back().last + 1) {
        ranges_.back().last = std::max(rank, ranges_.back().last);
    } else {
        ranges_.push_back({rank, rank});
    }
}

const mpi::Collective* collectiveAt(const mpi::CommSample& comm, std::uint64_t number) {
    for (const auto* entries : {&comm.latest, &comm.firsts}) {
        if (const auto found = std::ranges::find(*entries, number, &mpi::Collective::number);
            found != entries->end()) {
            return &*found;
        }
    }
    return nullptr;
}

const mpi::CommSample* CommView::on(int rank) const {
    const auto found = std::ranges::lower_bound(known, rank, {}, &Membership::rank);
    return found != known.end() && found->rank == rank ? found->comm : nullptr;
}

const RankSet& CommView::peersOf(int rank) const {
    return !otherSide.empty() && firstSide.contains(Rank{rank}) ? otherSide : firstSide;
}

const Inflow* RankView::inflow(std::uint64_t comm, int source, int tag) const {
    const Envelope wanted{comm, source, tag};
    const auto found = std::ranges::lower_bound(inbox, wanted, {}, envelopeOf);
    return found != inbox.end() && envelopeOf(*found) == wanted ? &*found : nullptr;
}

const mpi::Glimpse* RankView::glimpseOf(const mpi::Thread& thread) const {
    const auto found =
        std::ranges::find(sample->glimpses, &thread - sample->threads.data(), &mpi::Glimpse::thread);
    return found != sample->glimpses.end() ? &*found : nullptr;
}

JobView::JobView(const Evidence& evidence) : ranks_(static_cast<std::size_t>(evidence.worldSize)) {
    const auto viewOf = [this](const mpi::Sample& sample) {
        const int rank = sample.rank.value;
        return rank >= 0 && rank < size() ? &ranks_[static_cast<std::size_t>(rank)] : nullptr;
    };
    for (const auto& sample : evidence.later) {
        if (RankView* rank = viewOf(sample)) {
            rank->sample = &sample;
        }
    }
    for (const auto& before : evidence.earlier) {
        if (RankView* rank = viewOf(before); rank != nullptr && rank->sample != nullptr) {
            rank->steady = before.whole && rank->sample->whole && before.version == rank->sample->version;
            rank->polling = rank->steady && before.activity != rank->sample->activity;
            rank->onWindows = before.version != rank->sample->version && before.windowRun != 0 &&
                              before.windowRun == rank->sample->windowRun;
            rank->faulting = rank->steady && rank->sample->fault.times >= before.fault.times + 3 &&
                             rank->sample->fault.site != 0;
        }
    }
    for (const RankView& rank : ranks_) {
        if (rank.sample != nullptr) {
            addSample(*rank.sample);
        }
    }
    for (auto& [id, comm] : comms_) {
        comm.complete = static_cast<int>(comm.known.size()) == comm.members.size();
    }
    for (RankView& rank : ranks_) {
        if (rank.sample == nullptr) {
            continue;
        }
        std::ranges::sort(rank.inbox, {}, envelopeOf);
        for (const auto& channel : rank.sample->channels) {
            if (const Inflow* inflow =
                    rank.inflow(rank.commId(channel.call), channel.call.peer, channel.call.tag)) {
                rank.inbox[static_cast<std::size_t>(inflow - rank.inbox.data())].unreceived -=
                    static_cast<std::int64_t>(channel.received);
            }
        }
        matchReceives(rank);
    }
}

void JobView::addSample(const mpi::Sample& sample) {
    const int rank = sample.rank.value;
    for (const auto& comm : sample.comms) {
        CommView& view = comms_[comm.header.id];
        if (view.known.empty()) {
            view.firstSide = expand(comm.local, size());
            view.otherSide = expand(comm.remote, size());
            view.members = view.firstSide | view.otherSide;
        }
        view.known.push_back({rank, &comm});
    }
    for (const auto& channel : sample.channels) {
        if (const int peer = channel.call.peer; channel.sent > 0 && peer >= 0 && peer < size()) {
            ranks_[static_cast<std::size_t>(peer)].inbox.push_back({(*this)[rank].commId(channel.call), rank,
                                                                    channel.call.tag, &channel,
                                                                    static_cast<std::int64_t>(channel.sent)});
        }
    }
    for (const auto& [site, place] : sample.places) {
        places_.try_emplace(site, &place);
    }
}

Place JobView::place(mpi::Site site) const {
    const auto found = places_.find(site);
    return found != places_.end() ? *found->second : Place();
}

} // namespace rankdbg::diagnosis
