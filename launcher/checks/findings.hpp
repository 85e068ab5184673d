// Hands findings to the agent. Each is told once, and its repeats are only counted. The caller keeps other
// threads out.
#pragma once

#include "checks/sites.hpp"
#include "rank_abi/check_records.hpp"

#include <string>

namespace rankdbg::check {

// As snprintf does.
[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);

// This process's rank in MPI_COMM_WORLD.
inline int ownRank = 0;

struct Related {
    const char* role = nullptr;
    SiteKey site = 0;
    int rank = ownRank;
    Word callers = 0; // in place of the site: the address of a heap::Callers
};

struct Finding {
    Kind kind;
    bool error;
    const Site* site;
    Related first;
    Related second;
    bool elsewhere = false; // `site` is not that of the present call
    std::int64_t count = 1;
    Word callers = 0;       // which tell the place better than `site`
    Word block = 0;         // the heap block that it is about
    std::string_view table; // a divergence's elements
};

// The counter for a finding of one rule at these places. It is 0 the first time.
std::int64_t& counterOf(const Finding& finding, const void* rule);
[[gnu::cold]] void deliver(const Finding& finding, const std::int64_t& counter, const std::string& text);

// `text` gives the sentence, and runs only the first time. Its type stands for the rule.
template <class Text>
[[gnu::cold, gnu::noinline]] void report(const Finding& finding, Text text) {
    static char rule = 0;
    auto& counter = counterOf(finding, &rule);
    counter += finding.count;
    if (counter == finding.count) {
        deliver(finding, counter, text());
    }
}

// Says once what is no longer checked.
[[gnu::cold]] void noteLimit(std::string_view text);
// News that is no finding and no limit. An error fails a batch run, but stops no rank.
[[gnu::cold]] void noteNews(Kind kind, const std::string& text, bool error = false);
void askAboutBuffer(const Buffer& buffer, const std::string& use);
void announceFatalError(const char* text);
void endFindings();
void askForLeaks();
// What is found before the agent has attached is kept until the second call.
void keepEarlyFindings();
void deliverEarlyFindings();
bool isTraced();

} // namespace rankdbg::check
