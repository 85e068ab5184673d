// One rank's course through a run. It saves each record, or compares it with the saved run's and learns from
// that or gives a verdict. The caller keeps other threads out.
#pragma once

#include "runs/elements.hpp"
#include "runs/records.hpp"

#include <utility>

namespace rankdbg::runs {

struct Verdict {
    enum class Kind {
        Unknown, // it was only saved, or the saved run does not have it
        Same,
        Tolerated,
        Varies, // by itself, as an earlier pass has found
        Differs,
        Parted, // the control flow. Nothing more is compared.
    };

    Kind kind = Kind::Unknown;
    std::string text;              // how it differs
    double largest = 0;            // the largest relative difference
    std::optional<Record> instead; // what the saved run did at that point
    std::string table;             // the elements that differ, from `tabulate`
};

class Course {
public:
    struct Who {
        int rank = 0;
        int ranks = 1;
        Home home;
        bool traces = false;  // it has the agent's traced values, and not the messages
        bool threads = false; // they call MPI in any order
    };
    struct News {
        std::string text;
        bool error = false;
    };
    using ElementName = std::function<std::string(std::int64_t number)>;

    Course(Settings settings, Who who);

    Verdict note(Record record, Data data, const ElementName& nameOf);
    // When saving, a choice is noted. Otherwise it is looked up, and taken once it is followed.
    void noteChoice(const Record& record, std::string_view payload);
    const Saved* savedChoice(const Key& key);
    void takeChoice(const Key& key);
    // True if all that it had to write is in its blocks.
    bool finish();

    void stopComparing() { comparing_ = false; }
    [[nodiscard]] bool isComparing() const { return comparing_; }
    [[nodiscard]] bool hasTolerance() const { return settings_.tolerance > 0; }
    [[nodiscard]] std::int64_t savedRanks() const { return savedRanks_; }
    // What the user should hear, each once.
    std::vector<News> takeNews() { return std::exchange(news_, {}); }

private:
    [[nodiscard]] std::optional<StreamFiles> filesOf(int pass);
    void readLessons();
    Reference& referenceFor(const Record& record);
    void save(Record record, Data data);
    Verdict compare(const Record& record, Data data, const ElementName& nameOf);
    Verdict missing(const Record& record, Reference& reference);
    Verdict parted(const Record* instead);
    Verdict compareData(const Record& record, Data data, const Saved& saved, const ElementName& nameOf);
    void write(const Record& record, std::string_view payload);
    void tell(const std::string& text, bool error = false);
    void tellDamage(const std::string& path);

    Settings settings_;
    Who who_;
    std::unique_ptr<StreamWriter> writer_;
    std::optional<StreamFiles> saved_;
    std::map<std::uint64_t, Reference> references_; // by their sieves
    std::map<Key, Ranges> varies_;
    std::int64_t partsAfter_ = INT64_MAX;
    std::int64_t steps_ = 0;
    std::int64_t savedRanks_ = 0;
    std::uint64_t kept_ = 0; // bytes of data
    bool comparing_ = false;
    std::set<std::string> told_;
    std::vector<News> news_;
};

} // namespace rankdbg::runs
