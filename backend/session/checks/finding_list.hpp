// The findings of the present run, merged over ranks and repeats.
#pragma once

#include "io/loop.hpp"
#include "session/options.hpp"

namespace rankdbg::session {

class FindingList {
public:
    FindingList(io::Loop& loop, Emit emit) : emit_(std::move(emit)), timer_(loop) {}

    // One rank's, as its agent sends it. With the severity Info it says what is no longer checked.
    void add(event::Finding finding);
    // The calls that are released from this deadlock are explained by what their peers do.
    void expectReleases(Groups<Situation> situations) { deadlock_ = std::move(situations); }
    // Emits what is new, and gives each stop at a finding its text.
    void publish(Groups<Stop>& stops);
    void publishWarnings();
    // Adds these, and emits each at once, even if it is known.
    void showAgain(const std::vector<event::Finding>& findings);
    // Whether the stop is at that finding.
    static bool explains(const event::Finding& finding, const RankSet& ranks, const Stop& stop);
    void clear();

    [[nodiscard]] std::vector<event::Finding> all() const;
    [[nodiscard]] const std::vector<std::string>& limits() const { return limits_; }
    [[nodiscard]] bool anyError() const;

private:
    struct Entry {
        event::Finding finding; // its text still has its blanks
        event::Finding first;
        RankSet sameText;       // the ranks whose latest text is that of `first`
        bool published = false; // since `first` was set
        RankSet told;
        std::map<Rank, HeapLine> leaks; // by rank, since each search finds the old leaks again
    };

    static event::Finding shown(const Entry& entry);
    void addNews(const event::Finding& news);
    void explainRelease(event::Finding& finding) const;
    void publish(Severity severity);

    Emit emit_;
    io::Timer timer_;
    std::vector<Entry> entries_;
    std::map<std::string, std::size_t> byKey_;
    std::vector<std::string> limits_;
    bool failed_ = false; // a check could not do its work
    Groups<Situation> deadlock_;
};

} // namespace rankdbg::session
