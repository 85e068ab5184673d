// Every watch's value on every rank, in the form that views draw from. A table never changes once it is
// built, so one thread can build the next while another shows the last.
#pragma once

#include "api/commands/values.hpp"
#include "api/events.hpp"

#include <functional>
#include <memory>

namespace rankdbg::client {

struct WatchValue {
    std::string text;
    bool failed = false;
    std::optional<double> number;
    int count = 0; // of ranks
    bool expandable = false;
};

// One bar of a sparkline: that rank of a run of neighbours which stands out most.
struct WatchBar {
    Rank rank;
    double height = 0; // from 0 to 1
    bool known = false;
    bool odd = false;
};

struct WatchColumn {
    WatchId number;
    std::string expression;         // with its format
    command::Display request;       // that would set it again
    Answers<ValueText> few;         // its groups, unless there are many
    std::vector<WatchValue> values; // each different one
    std::vector<int> valueOf;       // by rank; -1 for none
    std::vector<bool> changed;      // by rank: since that rank's stop before this one
    Comparison comparison;          // a rank is odd only among those that were last resumed with it
    RankSet odd;
    double least = 0; // of the finite numbers
    double most = 0;
    std::vector<WatchBar> bars;

    [[nodiscard]] const WatchValue* at(Rank rank) const {
        return rank.value < std::ssize(valueOf) && valueOf[rank.value] >= 0 ? &values[valueOf[rank.value]]
                                                                            : nullptr;
    }
};

struct WatchTable {
    std::vector<std::shared_ptr<const WatchColumn>> columns; // by number; $rank needs none
    std::vector<RankSet> merged;                             // ranks that agree in every column
};

class WatchTableBuilder {
public:
    // Is handed the freeing of a table that nobody holds any more. For 100,000 ranks that takes a window's
    // thread several frames.
    using Disposer = std::function<void(std::function<void()>)>;

    explicit WatchTableBuilder(Disposer dispose = {}) : dispose_(std::move(dispose)) {}

    // Gives a new table if the event changes it.
    std::shared_ptr<const WatchTable> apply(const Event& event);

private:
    struct Reading {
        std::string text;
        bool known = false;
        bool failed = false;
        bool cut = false;
        bool expandable = false;
        int stop = 0;
    };
    struct Watch {
        std::vector<Reading> now; // by rank
        std::vector<Reading> before;
        RankSet current; // read since they last ran
        std::shared_ptr<const WatchColumn> column;
    };

    void update(const event::Watch& news);
    [[nodiscard]] WatchColumn columnOf(const Watch& watch, bool hexadecimal) const;
    static Groups<Label> oddAtEachStop(const Watch& watch, bool hexadecimal);
    [[nodiscard]] std::shared_ptr<const WatchTable> table() const;
    template <class T>
    std::shared_ptr<const T> share(T value) const;

    Disposer dispose_;
    RankSet ranks_;
    RankSet running_;
    int resumes_ = 0;
    std::vector<int> stopOf_; // by rank: the resume that last moved it
    std::map<WatchId, Watch> watches_;
};

// The ranks of each class, given each rank's class or -1.
std::vector<RankSet> ranksByClass(const std::vector<int>& classOf, std::size_t classes);
// One more than the highest rank: the size of a vector by rank.
int spanOf(const RankSet& ranks);

} // namespace rankdbg::client
