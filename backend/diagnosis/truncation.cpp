// Finds the send whose message is too long for a rank's receive, or the collective whose counts differ.

#include "base/text.hpp"
#include "diagnosis/causes.hpp"
#include "diagnosis/diagnose.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

struct KnownSend {
    mpi::Site site;
    std::int64_t bytes;
    std::uint64_t number;
};

// The records keep only some of a channel's sends.
std::vector<KnownSend> knownSends(const JobView& job, const Inflow& inflow) {
    const mpi::Channel& channel = *inflow.channel;
    std::vector<KnownSend> sends = {{channel.call.site, channel.bytes, channel.sent},
                                    {channel.larger.site, channel.larger.bytes, channel.larger.number}};
    for (const auto& send : job[inflow.source].sample->operations) {
        if (send.kind == mpi::Kind::Send && send.call.comm == channel.call.comm &&
            send.call.peer == channel.call.peer && send.call.tag == channel.call.tag) {
            sends.push_back({send.call.site, send.bytes, send.number});
        }
    }
    return sends;
}

std::optional<std::string> explainReceive(const JobView& job, int rank, const mpi::Operation& receive) {
    const mpi::Call& call = receive.call;
    const auto ahead = std::ranges::count_if(job[rank].sample->operations, [&](const mpi::Operation& other) {
        return other.kind == mpi::Kind::Receive && other.order < receive.order &&
               other.call.comm == call.comm && other.call.peer == call.peer && other.call.tag == call.tag;
    });
    for (const Inflow& inflow : job[rank].inbox) {
        if (inflow.comm != job[rank].commId(call) || inflow.unreceived <= ahead ||
            (call.peer != mpi::any && call.peer != inflow.source) ||
            (call.tag != mpi::any && call.tag != inflow.tag)) {
            continue;
        }
        const auto number = inflow.channel->sent - static_cast<std::uint64_t>(inflow.unreceived - ahead - 1);
        const auto sends = knownSends(job, inflow);
        auto send = std::ranges::find(sends, number, &KnownSend::number);
        const bool certain = send != sends.end();
        if (!certain) { // a later send of a loop stands for the one that is forgotten
            send = std::ranges::find_if(sends, [&](const KnownSend& one) {
                return one.number > number && one.bytes > receive.bytes;
            });
        }
        if (send != sends.end() && send->bytes > receive.bytes) {
            return fmt::format(
                "The message is {}too long: rank {} sent {}{} with tag {}, but {}{} on rank {} has "
                "room for only {}.",
                certain ? "" : "probably ", inflow.source, bytesText(send->bytes),
                atPlace(job.place(send->site)), inflow.tag, mpi::specOf(call.id).name,
                atPlace(job.place(call.site)), rank, bytesText(receive.bytes));
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> explainTruncation(const Evidence& evidence, const RankSet& ranks) {
    const JobView job(evidence);
    for (const Rank rank : ranks.list()) {
        const mpi::Sample* sample = rank.value < job.size() ? job[rank.value].sample : nullptr;
        if (sample == nullptr || sample->gap != mpi::Gap::None) {
            continue;
        }
        for (const auto& operation : sample->operations) {
            const auto waiter = static_cast<std::size_t>(operation.thread);
            const bool awaited = waiter < sample->threads.size() && sample->threads[waiter].inside &&
                                 sample->threads[waiter].serial == operation.serial;
            if (auto text = awaited && operation.kind == mpi::Kind::Receive
                                ? explainReceive(job, rank.value, operation)
                                : std::nullopt) {
                return text;
            }
            if (awaited && operation.kind == mpi::Kind::Collective) {
                const auto found = findDisagreements(job);
                return found.empty() ? std::nullopt : std::optional(join(found, " "));
            }
        }
    }
    return std::nullopt;
}

} // namespace rankdbg::diagnosis
