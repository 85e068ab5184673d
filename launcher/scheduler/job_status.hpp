// What a scheduler says about one job, and how to read that from its commands' output.
#pragma once

#include "scheduler/description.hpp"

#include <boost/describe/enum.hpp>

namespace rankdbg::launcher {

// An ending job has been told to end but still holds its nodes.
BOOST_DEFINE_ENUM_CLASS(Phase, Pending, Running, Ending, Gone)

struct JobStatus {
    Phase phase = Phase::Gone;
    std::string state;             // the scheduler's word; empty if the job is unknown
    std::optional<std::string> id; // the full id, of which the user may have typed a part
    std::optional<std::string> tag;
    std::optional<std::string> owner;
    std::optional<std::string> reason;
    std::optional<std::string> explanation;
    std::optional<std::string> expectedStart;
    std::optional<int> secondsLeft;
    std::optional<std::string> outputFile;
    std::optional<std::string> nodes; // in the scheduler's notation
    bool impossible = false;          // the job would wait for ever
    std::string text;                 // all that the scheduler said
};

JobStatus readStatus(const Description& description, const std::string& id, const std::string& output);

// The first rule, by name, that matches.
const Rule* findRule(const std::map<std::string, Rule>& rules, const std::string& text);

// Seconds, from "S", "H:M", "H:M:S" or "D-H:M:S".
std::optional<int> parseDuration(std::string_view text);

} // namespace rankdbg::launcher
