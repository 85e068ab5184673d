// What is behind `rankdbg jobs` and `rankdbg cleanup`. Both block while they ask the schedulers.
#pragma once

#include "base/result.hpp"

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::launcher {

// A session on another host cannot be seen from here. It counts as dead once its guard has given no
// sign of life for ten minutes.
BOOST_DEFINE_ENUM_CLASS(SessionLife, Alive, Dead, Elsewhere)

struct RecordedJob {
    std::string scheduler;
    std::string id; // empty if it is not known
    std::string program;
    std::string host;           // where its session ran
    std::int64_t submitted = 0; // seconds since 1970
    int sessionPid = 0;
    SessionLife session = SessionLife::Dead;
    std::string state = "unknown";     // or "pending", "running", "ending" or "gone"
    std::optional<std::string> detail; // the scheduler's reason, or why the state is unknown
};
BOOST_DESCRIBE_STRUCT(RecordedJob, (),
                      (scheduler, id, program, host, submitted, sessionPid, session, state, detail))

// Oldest first. A record that cannot be read gives a job with only its `detail`.
Result<std::vector<RecordedJob>> listJobs();

// Forgotten: the job was gone already, and now its record is too.
BOOST_DEFINE_ENUM_CLASS(CleanupAction, Cancelled, Forgotten, Kept, Failed)

struct CleanedJob {
    RecordedJob job; // as it was before
    CleanupAction action = CleanupAction::Kept;
    std::string text; // what was done and why, as a sentence that names the job
};
BOOST_DESCRIBE_STRUCT(CleanedJob, (), (job, action, text))

// Cancels the jobs whose session is dead, and waits until they are gone.
Result<std::vector<CleanedJob>> cleanUpJobs();

} // namespace rankdbg::launcher
