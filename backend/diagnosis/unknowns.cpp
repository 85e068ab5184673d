#include "diagnosis/unknowns.hpp"

#include "base/text.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

std::string stackText(const mpi::Glimpse& glimpse) {
    std::vector<std::string> frames;
    frames.reserve(glimpse.frames.size());
    for (const Place& place : glimpse.frames) {
        frames.push_back(place.line ? place.function.value_or("??") + atPlace(place) : placeText(place));
    }
    return join(frames, ", from ");
}

// Loops that may be healthy, and may never end.
std::vector<std::string> explainLoops(const JobView& job) {
    RankCollector onWindows;
    std::map<std::string, RankCollector> faulting;
    for (int rank = 0; rank < job.size(); ++rank) {
        if (job[rank].onWindows) {
            onWindows.add(rank);
        } else if (job[rank].faulting) {
            const auto& fault = job[rank].sample->fault;
            const std::string signal(fault.signal.begin(), std::ranges::find(fault.signal, '\0'));
            faulting[signal + atPlace(job.place(fault.site))].add(rank);
        }
    }
    std::vector<std::string> texts;
    texts.reserve(faulting.size() + 1);
    for (const auto& [fault, ranks] : faulting) {
        texts.push_back(
            fmt::format("{} {} again and again, at one address. The program's handler returns each "
                        "time: unless it removes the cause, that never ends.",
                        capitalised(subject(ranks.set(), "takes", "take")), fault));
    }
    if (!onWindows.empty()) {
        texts.push_back(fmt::format("{} only one-sided calls, as a wait for a coarray event or a flag does. "
                                    "rankdbg cannot tell whether the value will come.",
                                    capitalised(subject(onWindows.set(), "makes", "make"))));
    }
    return texts;
}

} // namespace

bool isUnexplained(const JobView& job, const Wait& wait) {
    const mpi::Call& call = wait.thread->call;
    return wait.thread->opaque || job[wait.rank].sample->gap != mpi::Gap::None ||
           (mpi::specOf(call.id).on >= 0 && call.comm < 0);
}

const mpi::Glimpse* inUnrecordedCall(const RankView& rank) {
    const bool outside = rank.steady && !rank.polling && !rank.faulting && !rank.gone() &&
                         std::ranges::none_of(rank.sample->threads, &mpi::Thread::blocked);
    return outside && !rank.sample->glimpses.empty() && rank.sample->glimpses.front().call
               ? &rank.sample->glimpses.front()
               : nullptr;
}

std::vector<std::string> explainUnknowns(const JobView& job, const WaitGraph& graph) {
    struct Unknown {
        RankCollector ranks;
        std::string stack; // the lowest rank's
    };
    std::map<std::pair<std::string, std::string>, Unknown> unknowns; // by the call, and what is known of it
    const auto add = [&](int rank, const std::string& call, const char* known, const mpi::Glimpse* glimpse) {
        auto& unknown = unknowns[{call, known}];
        if (unknown.stack.empty() && glimpse != nullptr) {
            unknown.stack = fmt::format(" The stack of rank {}: {}.", rank, stackText(*glimpse));
        }
        unknown.ranks.add(rank);
    };
    for (const Wait& wait : graph.waits()) {
        const RankView& view = job[wait.rank];
        const bool unexplained = isUnexplained(job, wait);
        const bool lingers = wait.thread->blocking && view.sample->tried && !view.sample->stopped;
        if (wait.needs.empty() && view.sample->gap == mpi::Gap::None && (unexplained || lingers)) {
            add(wait.rank, mpi::specOf(wait.thread->call.id).name,
                unexplained ? "and the records do not say for what" : "although no partner is missing",
                view.glimpseOf(*wait.thread));
        }
    }
    for (int rank = 0; rank < job.size(); ++rank) {
        if (const auto* glimpse = inUnrecordedCall(job[rank])) {
            add(rank, glimpse->call.value_or(""), "which is not recorded", glimpse);
        }
    }
    constexpr std::size_t most = 4;
    auto texts = explainLoops(job);
    for (const auto& [key, unknown] : unknowns) {
        if (texts.size() < most) {
            texts.push_back(fmt::format("{} in {}, {}. rankdbg cannot tell whether that call will return.{}",
                                        capitalised(subject(unknown.ranks.set(), "is", "are")), key.first,
                                        key.second, unknown.stack));
        }
    }
    return texts;
}

} // namespace rankdbg::diagnosis
