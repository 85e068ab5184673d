// What the session and its guard say on their socket. The session sends one Order and then Instructions of
// one byte each, and the guard sends Reports.
#pragma once

#include "api/events.hpp"
#include "guard/ledger_entry.hpp"
#include "scheduler/job_plan.hpp"

namespace rankdbg::launcher {

// The guard's descriptors.
constexpr int channelDescriptor = 3;
constexpr int inputDescriptor = 4;

struct Order {
    JobPlan plan;
    ProcessIdentity session;
    bool adopt = false; // an earlier guard died, and the job is in the ledger if it exists at all
};
BOOST_DESCRIBE_STRUCT(Order, (), (plan, session, adopt))

enum class Instruction : char { Refresh = 'r', Cancel = 'c', Release = 'f' };

struct Report {
    std::optional<event::Notice> notice;
    std::optional<std::string> refusal;
    std::optional<event::Job> job;
    std::optional<std::string> cancelFailure; // the guard keeps trying
    bool last = false;                        // the job is gone or released, and its entry removed
};
BOOST_DESCRIBE_STRUCT(Report, (), (notice, refusal, job, cancelFailure, last))

std::string encodeFrame(const Order& order);
std::string encodeFrame(const Report& report);
// Removes the first message from the bytes, if all of it is there.
std::optional<Result<Order>> takeOrder(std::string& bytes);
std::optional<Result<Report>> takeReport(std::string& bytes);

// The ledger's JSON is here so that only one file includes the JSON library, which is slow to compile.
std::string encodeEntry(const LedgerEntry& entry);
Result<LedgerEntry> decodeEntry(std::string_view text);

} // namespace rankdbg::launcher
