// The stopped ranks' stacks, and the numbers by which the editor names frames and values.
// A number is never used twice, and dies when its rank moves.
#pragma once

#include "dap/session/session.hpp"
#include "dap/stops/rank_threads.hpp"

namespace rankdbg::dap {

struct FrameAt {
    Rank rank;
    int level = 0;
    bool selected = false; // the session had it selected when the editor was given it
};

struct Reference {
    enum class Kind { Frame, Elsewhere, Locals, Modules, Globals, GlobalScope, Mpi, Value, Comparison };

    Kind kind = Kind::Frame;
    FrameAt frame;
    std::string expression;
    // A stretch of a long value. Without a count it runs to the end.
    std::int64_t first = 0;
    std::optional<std::int64_t> count;
    Table parts;               // the expression of each row that the editor has been given
    Answers<ValueText> values; // of a comparison
};

// Where some ranks have the function of one rank's frame.
struct Alignment {
    struct Level {
        RankSet ranks;
        int level = 0;
        int selected = 0; // on these ranks
    };
    std::vector<Level> levels;
    RankSet ranks;        // those that have it
    bool complete = true; // no rank that was compared lacks it
    std::string function;
};

class Frames {
public:
    Frames(Session& session, const RankThreads& threads)
        : session_(session), job_(session.job()), threads_(threads) {}

    // One `where` answer for each group of those ranks that are stopped.
    Task<Answers<Backtrace>> stacks(RankSet ranks);
    Task<Result<Backtrace>> stack(Rank rank);
    // The frame with that id, or else the current rank's selected one.
    Task<Result<FrameAt>> frame(Number id);

    Task<Result<Alignment>> align(FrameAt frame, RankSet others = {});
    // Asks in those frames, and leaves selected what was. Step Out and the console rely on that.
    Task<SharedResult> ask(const Alignment& alignment, Request request);
    Task<Result<Answers<ValueText>>> print(Alignment alignment, command::Print print);
    // Reads in one rank's frame, and fails if the rank moves meanwhile.
    template <class Kind>
    Task<TypedResult<typename Kind::Reply>> read(FrameAt frame, Kind command) {
        return session_.askAtStop(std::move(command), RankSet(frame.rank), {.frame = frame.level});
    }

    int idOf(const FrameAt& frame);
    int add(Reference reference);
    [[nodiscard]] Result<Reference> find(int id) const;
    void rememberParts(int id, const Table& parts);

    void forget(const RankSet& ranks);
    // A command has selected other frames or threads.
    void reselected();

private:
    Session& session_;
    const client::Job& job_;
    const RankThreads& threads_;
    Answers<Backtrace> stacks_;
    std::map<int, Reference> references_;
    std::map<std::pair<Rank, int>, int> frameIds_;
    int lastId_ = 0;
};

} // namespace rankdbg::dap
