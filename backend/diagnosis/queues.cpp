// Pending operations and recent calls, merged over the ranks.

#include "diagnosis/diagnose.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

struct Item {
    int rank;
    QueueKind kind;
    const mpi::Call* call;
    std::int64_t bytes = -1;
    std::int64_t count = 1;
    std::size_t age = 0; // of a recent call
};

bool hasEnvelope(const mpi::Call& call) {
    return mpi::specOf(call.id).role <= mpi::Role::TryProbe;
}

RowKey keyOf(const JobView& job, const Item& item) {
    const mpi::Call& call = *item.call;
    auto family = mpi::mix(call.site, commKey(job[item.rank], call));
    for (const std::int64_t value :
         {static_cast<std::int64_t>(item.kind), static_cast<std::int64_t>(call.id), std::int64_t{call.tag},
          item.bytes, item.count, static_cast<std::int64_t>(item.age)}) {
        family = mpi::mix(family, static_cast<std::uint64_t>(value));
    }
    const bool relative = call.peer >= 0 && hasEnvelope(call);
    return {item.rank, family, static_cast<std::uint64_t>(call.peer),
            relative ? mpi::mix(1, static_cast<std::uint64_t>(distance(item.rank, call.peer, job.size())))
                     : static_cast<std::uint64_t>(call.peer)};
}

void addPending(const JobView& job, int rank, std::vector<Item>& items) {
    const RankView& view = job[rank];
    std::vector<const mpi::Operation*> operations;
    operations.reserve(view.sample->operations.size());
    for (const auto& operation : view.sample->operations) {
        if (operation.active && operation.kind != mpi::Kind::Lock) {
            operations.push_back(&operation);
        }
    }
    std::ranges::stable_sort(operations, {}, &mpi::Operation::order);
    std::unordered_map<std::uint64_t, std::size_t> equal;
    std::unordered_map<const mpi::Channel*, std::int64_t> open;
    const auto inflowOf = [&](const mpi::Call& call) {
        const bool known = call.peer >= 0 && call.peer < job.size() && call.comm >= 0 &&
                           job.comm(view.commId(call)).on(call.peer) != nullptr;
        return known ? job[call.peer].inflow(view.commId(call), rank, call.tag) : nullptr;
    };
    for (const auto* operation : operations) {
        const bool sends = operation->kind == mpi::Kind::Send;
        const Item item{rank,
                        sends                                      ? QueueKind::Send
                        : operation->kind == mpi::Kind::Collective ? QueueKind::Collective
                                                                   : QueueKind::Receive,
                        &operation->call,
                        sends || operation->kind == mpi::Kind::Receive ? operation->bytes : -1};
        const auto key = keyOf(job, item);
        if (const auto [found, isNew] = equal.try_emplace(mpi::mix(key.family, key.absolute), items.size());
            isNew) {
            items.push_back(item);
        } else {
            ++items[found->second].count;
        }
        if (const Inflow* inflow = sends ? inflowOf(operation->call) : nullptr) {
            ++open[inflow->channel];
        }
    }
    for (const auto& channel : view.sample->channels) {
        const Inflow* inflow = inflowOf(channel.call);
        const auto held =
            inflow != nullptr ? inflow->unreceived - std::max(open[&channel], inflow->posted) : 0;
        if (held > 0) {
            items.push_back({rank, QueueKind::Unreceived, &channel.call, channel.bytes, held});
        }
    }
}

QueueEntry entryOf(const JobView& job, const Item& item, Style style) {
    const mpi::Call& call = *item.call;
    QueueEntry entry{.kind = item.kind,
                     .call = mpi::specOf(call.id).name,
                     .place = job.place(call.site),
                     .count = item.count};
    if (hasEnvelope(call) || call.peer >= 0) {
        entry.peer = peerText(item.rank, call.peer, job.size(), style);
    }
    if (hasEnvelope(call)) {
        entry.tag = call.tag == mpi::any ? "any" : std::to_string(call.tag);
    }
    if (item.bytes >= 0) {
        entry.bytes = item.bytes;
    }
    if (mpi::specOf(call.id).on >= 0) {
        entry.communicator = commText(job, item.rank, call);
    }
    return entry;
}

std::vector<std::string> cellsOf(const RankSet& ranks, const QueueEntry& entry, mpi::Role role) {
    const bool sends = entry.kind == QueueKind::Send || entry.kind == QueueKind::Unreceived ||
                       role == mpi::Role::Send || role == mpi::Role::PrepareSend;
    const auto* side = entry.call.starts_with("MPI_Win_") ? "target "
                       : !entry.tag                       ? "root "
                       : sends                            ? "to "
                                                          : "from ";
    return {brief(ranks),
            entry.call + (entry.count > 1 ? fmt::format(" x{}", entry.count) : ""),
            entry.peer ? side + *entry.peer : "",
            entry.tag ? "tag " + *entry.tag : "",
            entry.bytes ? bytesText(*entry.bytes) : "",
            entry.communicator.value_or(""),
            placeText(entry.place),
            entry.kind == QueueKind::Unreceived ? "sent, not received" : ""};
}

event::Queues present(const JobView& job, const RankSet& ranks, const std::vector<Item>& items,
                      std::string_view ifNone) {
    constexpr std::size_t most = 200;
    std::vector<RowKey> keys;
    keys.reserve(items.size());
    for (const Item& item : items) {
        keys.push_back(keyOf(job, item));
    }
    auto rows = mergeRows(keys, items.size());
    const auto total = rows.size();
    std::ranges::stable_sort(rows, std::greater(),
                             [&](const MergedRow& row) { return items[row.members.front()].age; });
    rows.resize(std::min(total, most));
    event::Queues result;
    std::vector<std::vector<std::string>> cells;
    for (const auto& row : rows) {
        const Item& item = items[row.members.front()];
        result.groups.push_back({row.ranks, entryOf(job, item, row.style)});
        cells.push_back(cellsOf(row.ranks, result.groups.back().value, mpi::specOf(item.call->id).role));
    }
    result.text = rows.empty() ? std::string(ifNone) : tabulate(cells);
    if (total > most) {
        result.text += fmt::format("And {} more rows. `on SET queues` shows fewer ranks.\n", total - most);
    }
    for (const auto& gap : describeGaps(job, ranks)) {
        result.text += gap + '\n';
    }
    return result;
}

} // namespace

event::Queues listQueues(const Evidence& evidence, const RankSet& ranks) {
    const JobView job(evidence);
    std::vector<Item> items;
    for (const Rank rank : ranks.list()) {
        if (job[rank.value].sample != nullptr) {
            addPending(job, rank.value, items);
        }
    }
    return present(job, ranks, items, "Nothing is pending.\n");
}

event::Queues listRecentCalls(const Evidence& evidence, const RankSet& ranks) {
    const JobView job(evidence);
    std::vector<Item> items;
    for (const Rank rank : ranks.list()) {
        const mpi::Sample* sample = job[rank.value].sample;
        for (std::size_t index = 0; sample != nullptr && index < sample->recent.size(); ++index) {
            items.push_back({rank.value, QueueKind::Recent, &sample->recent[index], -1, 1,
                             sample->recent.size() - index});
        }
    }
    return present(job, ranks, items, "No MPI call has been recorded yet.\n");
}

} // namespace rankdbg::diagnosis
