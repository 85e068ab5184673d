#include "session/output/line_merger.hpp"

#include <unordered_map>

namespace rankdbg::session {
namespace {

// The nth time that ranks wrote one text.
struct Shared {
    Stream stream = Stream::Stdout;
    std::string_view text;
    std::size_t arrival = 0;
    std::size_t writers = 0;   // who have yet to show it
    std::vector<Rank> waiting; // those whose earlier lines are all shown
};

// Shows a line once all its writers have got to it. Where their orders conflict, the oldest goes first.
std::vector<event::Output> interleave(std::vector<Shared>& shared,
                                      std::map<Rank, std::vector<std::size_t>> queues) {
    std::set<std::tuple<bool, std::size_t, std::size_t>> heads;
    const auto keyOf = [&](std::size_t id) {
        return std::tuple{shared[id].waiting.size() < shared[id].writers, shared[id].arrival, id};
    };
    const auto advance = [&](Rank rank) {
        if (auto& queue = queues[rank]; !queue.empty()) {
            heads.erase(keyOf(queue.back()));
            shared[queue.back()].waiting.push_back(rank);
            heads.insert(keyOf(queue.back()));
            queue.pop_back();
        }
    };
    for (auto& [rank, queue] : queues) {
        std::ranges::reverse(queue);
        advance(rank);
    }
    std::vector<event::Output> outputs;
    while (!heads.empty()) {
        auto& line = shared[std::get<2>(heads.extract(heads.begin()).value())];
        const auto writers = std::exchange(line.waiting, {});
        line.writers -= writers.size();
        std::vector<RankSet::Range> ranges;
        for (const Rank rank : writers) {
            ranges.push_back({rank.value, rank.value});
            advance(rank);
        }
        auto ranks = RankSet::fromRanges(std::move(ranges));
        if (outputs.empty() || outputs.back().ranks != ranks || outputs.back().stream != line.stream) {
            outputs.push_back({std::move(ranks), line.stream});
        }
        outputs.back().text += line.text;
    }
    return outputs;
}

} // namespace

void LineMerger::add(Rank rank, Stream stream, std::string_view text) {
    auto& lines = lines_[rank];
    while (!text.empty()) {
        const auto piece = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        text.remove_prefix(piece.size());
        const bool begun = unfinished_.erase({rank, stream}) > 0;
        if (begun && !lines.empty() && lines.back().stream == stream) {
            lines.back().text += piece;
        } else {
            lines.push_back({stream, std::string(piece), bytes_, begun});
        }
        if (!piece.ends_with('\n')) {
            unfinished_.insert({rank, stream});
        }
        bytes_ += piece.size();
    }
}

std::vector<event::Output> LineMerger::take() {
    const auto taken = std::exchange(lines_, {});
    bytes_ = 0;
    struct Repeats {
        std::vector<std::size_t> ids;
        Rank last{-1};
        std::size_t used = 0; // by that rank
    };
    std::map<Stream, std::unordered_map<std::string_view, Repeats>> known;
    std::vector<Shared> shared;
    std::map<Rank, std::vector<std::size_t>> queues;
    for (const auto& [rank, lines] : taken) {
        for (const auto& line : lines) {
            auto id = shared.size();
            if (!line.begun && line.text.ends_with('\n')) {
                auto& repeats = known[line.stream][line.text];
                repeats.used = std::exchange(repeats.last, rank) == rank ? repeats.used + 1 : 1;
                repeats.ids.resize(std::max(repeats.ids.size(), repeats.used), id);
                id = repeats.ids[repeats.used - 1];
            }
            if (id == shared.size()) {
                shared.push_back({line.stream, line.text, line.arrival});
            }
            ++shared[id].writers;
            queues[rank].push_back(id);
        }
    }
    return interleave(shared, std::move(queues));
}

} // namespace rankdbg::session
