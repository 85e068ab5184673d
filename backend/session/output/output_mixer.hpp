// Shows each piece of output once. Agents send the ranks' output labelled, and also pass it on to the
// launcher, whose own output we read for its errors and for what wrapper scripts print. So of the
// launcher's lines, only those that no rank wrote are shown.
#pragma once

#include "session/nodes/node_links.hpp"
#include "session/options.hpp"
#include "session/output/line_merger.hpp"

#include <unordered_map>

namespace rankdbg::session {

// Tells the launcher's copies of the ranks' lines from its own, on one stream.
class EchoFilter {
public:
    void rankWrote(Rank rank, std::string_view bytes);
    // The line has its newline, unless it is the last.
    bool isEcho(std::string_view line);

private:
    bool takeLine(std::string_view line);

    std::unordered_map<std::size_t, int> lines_; // by hash, not yet echoed
    std::map<Rank, std::string> unfinished_;
    std::size_t owed_ = 0; // bytes not yet echoed
    bool echoes_ = false;  // a wrapper may send the ranks' output elsewhere
    bool spliced_ = false; // the launcher may have joined parts of different ranks' lines
};

class OutputMixer {
public:
    OutputMixer(io::Loop& loop, NodeLinks& nodes, Emit emit)
        : nodes_(nodes), emit_(std::move(emit)), patience_(loop), gathering_(loop) {}

    void add(event::Output output);
    // Done when all that has been written is shown, a last unfinished line too.
    Task<> flush();
    // Ranks' lines are held for a moment, so that equal ones merge. This shows those that are held.
    void release();

    std::optional<RankSet> shown; // whose output is wanted; absent: everyone's

private:
    Task<> sift();
    void show(Stream stream, std::string_view text);

    NodeLinks& nodes_;
    Emit emit_;
    std::map<Stream, EchoFilter> filters_;
    std::map<Stream, std::string> held_;                         // the launcher's, not yet sifted
    std::map<std::pair<Rank, Stream>, std::string> halfLetters_; // the start of a UTF-8 character
    std::vector<Promise<>> flushes_;
    io::Timer patience_;
    LineMerger merger_;
    io::Timer gathering_;
    bool sifting_ = false;
};

} // namespace rankdbg::session
