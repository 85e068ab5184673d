// Compares the members' sequences of collectives. Equal digests show at once that most sequences agree.

#include "base/text.hpp"
#include "diagnosis/causes.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

constexpr auto never = ~std::uint64_t{0};

struct Divergence {
    std::uint64_t at = never;     // the number of a collective that differs
    std::uint64_t before = never; // the sequences differ somewhere before this collective
};

void compare(const mpi::CommSample& one, const mpi::CommSample& other, Divergence& found) {
    const auto common = std::min(one.header.collectives, other.header.collectives);
    for (const auto* entries : {&one.latest, &one.firsts}) {
        for (const auto& mine : *entries) {
            const mpi::Collective* theirs =
                mine.number <= common ? collectiveAt(other, mine.number) : nullptr;
            // Equal sequences meet each signature for the first time at the same number.
            const bool differs = theirs != nullptr ? mpi::signatureOf(mine.id, mine.root) !=
                                                         mpi::signatureOf(theirs->id, theirs->root)
                                                   : mine.number <= common && entries == &one.firsts;
            if (differs) {
                found.at = std::min(found.at, mine.number);
            } else if (theirs != nullptr && theirs->digest != mine.digest) {
                found.before = std::min(found.before, mine.number);
            }
        }
    }
}

std::string callText(const JobView& job, const mpi::Collective& entry) {
    return fmt::format("{}{}{}", mpi::specOf(entry.id).name,
                       entry.root >= 0 ? fmt::format(" (root {})", entry.root) : "",
                       atPlace(job.place(entry.site)));
}

std::string describeAt(const JobView& job, const std::vector<Membership>& members, std::uint64_t number) {
    struct Party {
        const mpi::Collective* entry;
        RankCollector ranks;
    };
    std::vector<Party> parties;
    std::unordered_map<std::uint64_t, std::size_t> partyOf;
    for (const auto& [rank, comm] : members) {
        if (comm->header.collectives >= number) {
            const mpi::Collective* entry = collectiveAt(*comm, number);
            const auto key =
                entry != nullptr ? mpi::mix(entry->site, mpi::signatureOf(entry->id, entry->root)) : 0;
            const auto [found, isNew] = partyOf.try_emplace(key, parties.size());
            if (isNew) {
                parties.push_back({entry, {}});
            }
            parties[found->second].ranks.add(rank);
        }
    }
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    bool onlyRoots = true;
    for (const auto& [entry, ranks] : parties) {
        const auto* first = parties.front().entry;
        onlyRoots = onlyRoots && entry != nullptr && first != nullptr && entry->id == first->id;
        if (parts.size() < most) {
            parts.push_back(subject(ranks.set()) +
                            (entry != nullptr ? " called " + callText(job, *entry) : " made another call"));
        }
    }
    return fmt::format("{} in collective {} on {}: {}{}. {}",
                       onlyRoots ? "The roots differ" : "The ranks call different collectives", number,
                       commText(job, members.front().comm->header), join(parts, "; "),
                       parties.size() > most ? "; and so on" : "",
                       onlyRoots ? "Every rank must name the same root."
                                 : "Every rank must call the same collectives in the same order.");
}

// A member that has reached MPI_Finalize will call no more collectives, so it has skipped any that it lacks.
std::optional<std::string> describeSkipped(const JobView& job, const std::vector<Membership>& members,
                                           const mpi::CommSample& furthest) {
    auto fewest = furthest.header.collectives;
    const auto finished = [&](int rank) { return job[rank].sample->stage >= mpi::Stage::Finalizing; };
    for (const auto& [rank, comm] : members) {
        fewest = finished(rank) ? std::min(fewest, comm->header.collectives) : fewest;
    }
    if (fewest == furthest.header.collectives) {
        return std::nullopt;
    }
    RankCollector skipped;
    RankCollector called;
    for (const auto& [rank, comm] : members) {
        if (comm->header.collectives > fewest) {
            called.add(rank);
        } else if (finished(rank)) {
            skipped.add(rank);
        }
    }
    const mpi::Collective* entry = collectiveAt(furthest, fewest + 1);
    return fmt::format("{} reached MPI_Finalize, but skipped collective {} on {}: {} called {}.",
                       capitalised(subject(skipped.set(), "has", "have")), fewest + 1,
                       commText(job, furthest.header), subject(called.set()),
                       entry != nullptr ? callText(job, *entry) : "it");
}

std::optional<std::string> describeClash(const JobView& job, const CommView& comm) {
    RankCollector ranks;
    const mpi::CommHeader* first = nullptr;
    for (const auto& [rank, theirs] : comm.known) {
        if (theirs->header.clashed) {
            ranks.add(rank);
            first = first != nullptr ? first : &theirs->header;
        }
    }
    if (first == nullptr) {
        return std::nullopt;
    }
    const auto text = [&](const mpi::Call& call) {
        return mpi::specOf(call.id).name + atPlace(job.place(call.site));
    };
    return fmt::format(
        "On {}, two threads were in collectives on {} at once: {}, and {}. Give each thread its own "
        "communicator with MPI_Comm_dup, or let one thread make the calls.",
        subject(ranks.set()), commText(job, *first), text(first->clash[0]), text(first->clash[1]));
}

// The number of the first collective that is still recorded and whose sizes differ.
std::uint64_t firstOfUnequalSize(const std::vector<Membership>& members) {
    std::unordered_map<std::uint64_t, const mpi::Collective*> seen;
    auto first = never;
    for (const auto& member : members) {
        for (const auto* entries : {&member.comm->latest, &member.comm->firsts}) {
            for (const auto& entry : *entries) {
                const mpi::Collective& other = *seen.try_emplace(entry.number, &entry).first->second;
                if (entry.id == other.id && entry.digest == other.digest && entry.bytes != other.bytes) {
                    first = std::min(first, entry.number);
                }
            }
        }
    }
    return first;
}

std::string describeSizes(const JobView& job, const std::vector<Membership>& members, std::uint64_t number) {
    std::map<std::pair<std::int64_t, mpi::Site>, std::pair<const mpi::Collective*, RankCollector>,
             std::greater<>>
        parties;
    for (const auto& [rank, comm] : members) {
        if (const mpi::Collective* entry = collectiveAt(*comm, number)) {
            auto& party = parties[{entry->bytes, entry->site}];
            party.first = entry;
            party.second.add(rank);
        }
    }
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    for (const auto& [key, party] : parties) {
        if (parts.size() < most) {
            parts.push_back(fmt::format("{} gave {} to {}", subject(party.second.set()), bytesText(key.first),
                                        callText(job, *party.first)));
        }
    }
    return fmt::format(
        "The counts differ in collective {} on {}: {}{}. Every rank must give the same count and datatype.",
        number, commText(job, members.front().comm->header), join(parts, "; "),
        parties.size() > most ? "; and so on" : "");
}

std::optional<std::string> examine(const JobView& job, const CommView& comm) {
    std::vector<Membership> members;
    std::map<std::pair<std::uint64_t, std::uint64_t>, const mpi::CommSample*> variants;
    for (const auto& member : comm.known) {
        if (job[member.rank].sample->whole) {
            members.push_back(member);
            variants.try_emplace({member.comm->header.collectives, member.comm->header.digest}, member.comm);
        }
    }
    if (auto clash = describeClash(job, comm)) {
        return clash;
    }
    if (const auto number = firstOfUnequalSize(members); number != never) {
        return describeSizes(job, members, number);
    }
    if (variants.size() <= 1) {
        return std::nullopt;
    }
    Divergence found;
    for (auto one = variants.begin(), other = std::next(one); other != variants.end(); one = other++) {
        compare(*one->second, *other->second, found);
        compare(*other->second, *one->second, found);
    }
    if (found.at != never) {
        return describeAt(job, members, found.at);
    }
    if (found.before != never) {
        return fmt::format("The ranks called different collectives, or named different roots, on {} before "
                           "collective {}. The records no longer hold that call.",
                           commText(job, members.front().comm->header), found.before);
    }
    return describeSkipped(job, members, *variants.rbegin()->second);
}

} // namespace

std::vector<std::string> findDisagreements(const JobView& job) {
    std::map<std::pair<int, std::uint64_t>, std::string> found;
    for (const auto& [id, comm] : job.comms()) {
        if (auto text = comm.known.size() > 1 ? examine(job, comm) : std::nullopt) {
            found[{comm.known.front().rank, id}] = std::move(*text);
        }
    }
    constexpr std::size_t most = 3;
    std::vector<std::string> texts;
    for (auto& [key, text] : found) {
        if (texts.size() == most) {
            texts.push_back(
                fmt::format("Collectives disagree on {} more communicators.", found.size() - most));
            break;
        }
        texts.push_back(std::move(text));
    }
    return texts;
}

} // namespace rankdbg::diagnosis
