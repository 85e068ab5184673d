#include "diagnosis/wording.hpp"

#include <cstring>
#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

std::string_view nameOf(const mpi::CommHeader& comm) {
    return {comm.name.data(), ::strnlen(comm.name.data(), comm.name.size())};
}

std::string gapText(mpi::Gap gap) {
    using mpi::Records;
    switch (gap) {
    case mpi::Gap::Requests:
        return fmt::format("overflowed: over {} requests were outstanding",
                           decltype(Records::operations)::capacity);
    case mpi::Gap::Channels:
        return fmt::format("overflowed: over {} combinations of peer, tag and communicator were used",
                           decltype(Records::channels)::capacity);
    case mpi::Gap::Comms:
        return "overflowed: there were too many communicators";
    case mpi::Gap::Threads:
        return "overflowed: too many threads called MPI";
    case mpi::Gap::Ungathered:
        return "have too many combinations of peer and tag to be gathered from a job of this size";
    case mpi::Gap::Failure:
        return "are incomplete: an MPI call failed";
    default:
        return "are incomplete: a request ended in a way that cannot be followed, such as a cancelled send";
    }
}

} // namespace

std::vector<std::string> describeGaps(const JobView& job, const RankSet& ranks) {
    RankCollector unrecorded;
    std::map<mpi::Gap, RankCollector> gaps;
    for (const Rank rank : ranks.list()) {
        if (const mpi::Sample* sample = job[rank.value].sample; sample == nullptr) {
            unrecorded.add(rank.value);
        } else if (sample->gap != mpi::Gap::None) {
            gaps[sample->gap].add(rank.value);
        }
    }
    std::vector<std::string> texts;
    if (!unrecorded.empty()) {
        texts.push_back(capitalised(subject(unrecorded.set(), "has", "have")) + " no records.");
    }
    for (const auto& [gap, those] : gaps) {
        texts.push_back(fmt::format("The records of {} {}.", subject(those.set()), gapText(gap)));
    }
    return texts;
}

std::string brief(const RankSet& ranks) {
    constexpr std::size_t most = 6;
    const auto& ranges = ranks.ranges();
    if (ranges.size() <= most + 2) {
        return ranks.toString();
    }
    return fmt::format("{},... ({} ranks)",
                       RankSet::fromRanges({ranges.begin(), ranges.begin() + most}).toString(), ranks.size());
}

std::string subject(const RankSet& ranks, std::string_view one, std::string_view many) {
    const bool single = ranks.size() == 1;
    return fmt::format("{} {}{}{}", single ? "rank" : "ranks", brief(ranks), one.empty() ? "" : " ",
                       single ? one : many);
}

std::string capitalised(std::string text) {
    if (!text.empty()) {
        text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    }
    return text;
}

std::string placeText(const Place& place) {
    if (place.file && place.line) {
        return fmt::format("{}:{}", *place.file, *place.line);
    }
    return place.function.value_or("") +
           (place.library ? (place.function ? " in " : "") + *place.library : std::string());
}

std::string atPlace(const Place& place) {
    const auto text = placeText(place);
    return text.empty() ? "" : (place.line ? " at " : " in ") + text;
}

std::string commText(const JobView& job, const mpi::CommHeader& comm) {
    if (const auto name = nameOf(comm); !name.empty()) {
        return (comm.object == mpi::Object::File ? "file " : "") + std::string(name);
    }
    return fmt::format("the {} from {}{}", comm.object == mpi::Object::Window ? "window" : "communicator",
                       mpi::specOf(comm.origin.id).name, atPlace(job.place(comm.origin.site)));
}

std::string commText(const JobView& job, int rank, const mpi::Call& call) {
    return call.comm < 0 ? "an unknown communicator"
                         : commText(job, job[rank].sample->comms[static_cast<std::size_t>(call.comm)].header);
}

std::uint64_t commKey(const RankView& rank, const mpi::Call& call) {
    if (call.comm < 0) {
        return 0;
    }
    const auto& comm = rank.sample->comms[static_cast<std::size_t>(call.comm)].header;
    return nameOf(comm).empty() ? comm.origin.site : std::hash<std::string_view>()(nameOf(comm));
}

std::string bytesText(std::int64_t bytes) {
    return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
}

std::string tabulate(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (widths[column] > 0 || !row[column].empty()) {
                text += fmt::format("  {:{}}", row[column], widths[column]);
            }
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

int distance(int rank, int peer, int worldSize) {
    const int ahead = (peer - rank + worldSize) % worldSize;
    return ahead > worldSize / 2 ? ahead - worldSize : ahead;
}

std::string peerText(int rank, int peer, int worldSize, Style style) {
    if (peer < 0) {
        return peer == mpi::any ? "any" : "none";
    }
    if (style != Style::Relative) {
        return std::to_string(peer);
    }
    return peer == rank ? "rank" : fmt::format("rank{:+}", distance(rank, peer, worldSize));
}

std::vector<MergedRow> mergeRows(const std::vector<RowKey>& keys, std::size_t mostPerFamily) {
    const auto keyOf = [](const RowKey& row, Style style) {
        return mpi::mix(mpi::mix(row.family, static_cast<std::uint64_t>(style)),
                        style == Style::Absolute   ? row.absolute
                        : style == Style::Relative ? row.relative
                                                   : 0);
    };
    std::unordered_map<std::uint64_t, int> sharers;
    sharers.reserve(keys.size());
    for (const auto& row : keys) {
        ++sharers[keyOf(row, Style::Absolute)];
        ++sharers[keyOf(row, Style::Relative)];
    }
    // Two ranks are clearer by their numbers.
    std::vector<Style> styles;
    std::unordered_map<std::uint64_t, std::size_t> rowsOfFamily;
    std::unordered_map<std::uint64_t, std::size_t> rowOf;
    for (const auto& row : keys) {
        const int relative = sharers[keyOf(row, Style::Relative)];
        styles.push_back(relative > std::max(2, sharers[keyOf(row, Style::Absolute)]) ? Style::Relative
                                                                                      : Style::Absolute);
        if (auto& count = rowsOfFamily[row.family]; count <= mostPerFamily) {
            count += rowOf.try_emplace(keyOf(row, styles.back())).second ? 1U : 0U;
        }
    }
    rowOf.clear();
    std::vector<MergedRow> rows;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const auto style = rowsOfFamily[keys[index].family] > mostPerFamily ? Style::Various : styles[index];
        const auto [found, isNew] = rowOf.try_emplace(keyOf(keys[index], style), rows.size());
        if (isNew) {
            rows.push_back({.style = style});
        }
        rows[found->second].members.push_back(index);
        rows[found->second].ranks |= RankSet(Rank{keys[index].rank});
    }
    return rows;
}

} // namespace rankdbg::diagnosis
