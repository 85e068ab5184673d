// The expressions that are shown for each rank at every stop. $rank is watch 0, and needs no GDB.
#pragma once

#include "session/nodes/node_links.hpp"
#include "session/options.hpp"

namespace rankdbg::session {

class Watches {
public:
    Watches(NodeLinks& nodes, std::optional<std::size_t> mostValues, Emit emit)
        : nodes_(nodes), mostValues_(mostValues), emit_(std::move(emit)) {}

    // An expression that is watched already in that format keeps its number.
    WatchId add(const std::string& expression, const std::optional<std::string>& format = {},
                bool calls = false);
    // With no numbers it removes all but $rank.
    Result<> remove(const std::vector<WatchId>& numbers);
    [[nodiscard]] std::vector<WatchId> numbers() const;

    // Emits the values on these stopped ranks.
    Task<> show(RankSet ranks);
    Task<std::vector<event::Watch>> read(RankSet ranks);
    // Gives them too.
    Task<Answers<ValueText>> showOne(WatchId number, RankSet ranks);

private:
    struct Watched {
        std::string expression;
        std::optional<std::string> format;
        bool calls = false;

        [[nodiscard]] event::Watch eventFor(WatchId number) const {
            return {number, expression, {}, format, calls ? std::optional(true) : std::nullopt};
        }
    };

    Task<Answers<ValueText>> evaluate(Watched watched, RankSet ranks);

    NodeLinks& nodes_;
    std::optional<std::size_t> mostValues_;
    Emit emit_;
    std::map<WatchId, Watched> watches_ = {{WatchId{0}, {"$rank"}}};
    int next_ = 1;
};

// What $rank, $size or $host is on each rank, whatever its state. Nothing for another expression.
std::optional<Answers<ValueText>> knownValue(std::string_view expression, const RankSet& ranks, int size,
                                             const Groups<Label>& hosts,
                                             std::optional<std::size_t> mostValues);

} // namespace rankdbg::session
