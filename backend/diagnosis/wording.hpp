// The phrases and the merging that `why` and `queues` share.
#pragma once

#include "diagnosis/job_view.hpp"

namespace rankdbg::diagnosis {

// The text of a rank set, cut short if the set has many ranges.
std::string brief(const RankSet& ranks);
// "rank 3 is" or "ranks 0-2 are".
std::string subject(const RankSet& ranks, std::string_view one = "", std::string_view many = "");
std::string capitalised(std::string text);
std::string placeText(const Place& place);
// " at a.c:12", or nothing if the place is unknown.
std::string atPlace(const Place& place);
std::string commText(const JobView& job, const mpi::CommHeader& comm);
std::string commText(const JobView& job, int rank, const mpi::Call& call);
// Equal for communicators that have the same text, such as the rows of a grid.
std::uint64_t commKey(const RankView& rank, const mpi::Call& call);
std::string bytesText(std::int64_t bytes);
// A sentence for each reason why records of these ranks are missing or incomplete.
std::vector<std::string> describeGaps(const JobView& job, const RankSet& ranks);
// Aligned columns, a line for each row.
std::string tabulate(const std::vector<std::vector<std::string>>& rows);

// How a merged row names its peers: by rank, by their distance from each rank, or not at all.
enum class Style { Absolute, Relative, Various };

// From rank to peer, the shorter way round the job, so that the rows of a ring's ends merge with the others.
int distance(int rank, int peer, int worldSize);
std::string peerText(int rank, int peer, int worldSize, Style style);

// One rank's row. Rows of a family differ only in their peers and tags.
struct RowKey {
    int rank;
    std::uint64_t family;
    std::uint64_t absolute;
    std::uint64_t relative;
};

struct MergedRow {
    std::vector<std::size_t> members;
    RankSet ranks;
    Style style;
};

// The result is in the order of each row's first member. A family of more than `mostPerFamily` rows is merged
// into one row.
std::vector<MergedRow> mergeRows(const std::vector<RowKey>& keys, std::size_t mostPerFamily);

} // namespace rankdbg::diagnosis
