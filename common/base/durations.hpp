// How long rankdbg waits for things, by the program that waits. What users can change is in their options.
#pragma once

#include <chrono>

namespace rankdbg::durations {

using std::chrono::milliseconds;
using namespace std::chrono_literals;

// Links between the session and the job.
constexpr milliseconds handshake = 15s;
constexpr milliseconds shortestHeartbeat = 250ms;
constexpr milliseconds longestHeartbeat = 5s;
constexpr milliseconds afterFailedAccept = 100ms;

// The agent.
constexpr milliseconds gatherClaims = 2ms;      // ranks that arrive this close together share a message
constexpr milliseconds relayFlush = 500ms;      // a relay that is blocked must not hold up a stop
constexpr milliseconds slowestRank = 10s;       // in background work, after the last answer of another rank
constexpr milliseconds glimpse = 5s;            // for the stack of a thread that runs
constexpr milliseconds stepAlone = 100ms;       // a longer step may be waiting for the rank's other threads
constexpr milliseconds stepAlonePerTurn = 10ms; // more for each rank that shares the core
constexpr milliseconds runByGdb = 1s;           // for a thread that one of GDB's own commands has set going
constexpr milliseconds lingerAtLeast = 100ms;   // an ending agent waits for ranks that are still in MPI_Init
constexpr milliseconds lingerUnconnected = 20s;
constexpr milliseconds lingerDetached = 10min;
constexpr milliseconds lingerPoll = 10ms;

// The session's questions to the nodes.
constexpr milliseconds slowestNode = 15s;   // in background work, after the last answer of another node
constexpr milliseconds stillAsking = 10s;   // until the user hears that a request waits for ranks
constexpr milliseconds leastForSetUp = 60s; // a short --timeout does not end the reading of symbols
constexpr milliseconds lastAnswer = 1s;     // before a question is abandoned, and again after
constexpr milliseconds outputFlush = 2s;
constexpr milliseconds completion = 2s;
constexpr milliseconds agentsEnd = 2s;
constexpr milliseconds agentsDetach = 60s;

// The session's stops and output.
constexpr milliseconds longestGathering = 2s; // of stops that keep arriving
constexpr milliseconds ranksHalt = 5s;        // a rank that cannot be stopped must not hide the others
constexpr milliseconds briefWait = 2s;        // after this a step gives the prompt back
constexpr milliseconds betweenTraceFetches = 500ms;
constexpr milliseconds gatherLines = 150ms;  // equal lines of different ranks are shown as one
constexpr milliseconds launcherCopy = 500ms; // a launcher's line waits for the labelled one that it may copy
constexpr milliseconds snapshotAnswer = 20s;

// The session's watch for hangs.
constexpr milliseconds firstPulse = 100ms;
constexpr milliseconds shortestPulse = 10ms;
constexpr milliseconds longestPulse = 1s;
constexpr milliseconds rankSizeLook = 1s;      // how often a rank's memory is noted
constexpr milliseconds growingRankLook = 50ms; // the same while it grows
constexpr milliseconds floatTrapsPause =
    250ms; // of `catch nan`, on a thread whose exceptions are all passed over
constexpr milliseconds heldCallsLook = 500ms; // with --check-mpi, how soon a wait is looked into
constexpr milliseconds gatherWarnings = 1s;
constexpr milliseconds betweenSamples = 250ms;
constexpr milliseconds sampleAnswer = 30s; // a node that never answers must not end the watch
constexpr milliseconds lastSample = 1s;    // nor hold up the end of the session

// The session's start and end.
constexpr milliseconds stillWaiting = 10s;       // until the user hears that no rank has arrived
constexpr milliseconds stillWaitingInDoubt = 2s; // the same, if the launch line looked wrong
constexpr milliseconds listLibraries = 20s;      // for ldd
constexpr milliseconds schedulersWord = 4s;      // why the job ended, once its supervisor is lost
constexpr milliseconds supervisorEnds = 10s;
constexpr milliseconds attachCommandsEnd = 5s;
constexpr milliseconds doctorVersion = 30s;
constexpr milliseconds doctorTrace = 60s;
constexpr milliseconds doctorJob = 90s;

// The command line and its reports.
constexpr milliseconds betweenProgressLines = 1s;
constexpr milliseconds afterInputCloses = 5s; // for the requests that were read, and the launcher
constexpr milliseconds hostedSessionPoll = 250ms;
constexpr milliseconds foregroundPoll = 200ms;
constexpr milliseconds routineReportWrite = 5s;
constexpr milliseconds urgentReportWrite = 500ms;
constexpr milliseconds lastSnapshot = 300s;
constexpr milliseconds lastSnapshotAtSignal = 10s;
constexpr milliseconds snapshotBeforeLimit = 60s; // unless the user chooses, or the job is short
constexpr milliseconds limitExtended = 30s;       // a limit that moves by more than this has been extended
constexpr milliseconds limitFiresEarly = 3s;      // a job that ends within these two has met its time limit
constexpr milliseconds limitFiresLate = 120s;

// A session on another machine.
constexpr milliseconds shortestRemoteGrace = 10s;
constexpr milliseconds longestRemoteGrace = 24h;
constexpr milliseconds loginAttempt = 30s;  // not counting the time that the user takes to answer
constexpr milliseconds slowestRedial = 60s; // sites ban addresses that fail to log in too often
constexpr milliseconds lastWords = 10s;     // after the user has quit, for ssh to get through

// The supervisor, as it ends the job's processes.
constexpr milliseconds launcherEnds = 2500ms; // after SIGTERM
constexpr milliseconds descendantsDie = 2s;   // after SIGKILL
constexpr milliseconds descendantsPoll = 5ms;

// The guard of a job on this machine.
constexpr milliseconds termGrace = 4s; // the supervisor needs up to 3 s to end its own descendants
constexpr milliseconds killPatience = 5s;
constexpr milliseconds killAgain = 50ms;
constexpr milliseconds killAgainIfStuck = 1s;
constexpr milliseconds processEndPoll = 10ms;
constexpr milliseconds adoptedJobPoll = 500ms;

// The guard of a batch job. Polls slow down, since each is a request to a controller that thousands share.
constexpr milliseconds schedulerCommand = 60s;
constexpr milliseconds firstPoll = 100ms;
constexpr milliseconds slowestPoll = 30s;
constexpr milliseconds pollAfterCancel = 10ms;
constexpr milliseconds pollWhileUserWaits = 500ms;
constexpr milliseconds pollWhileEnding = 2s;
constexpr milliseconds submissionInDoubt = 5s; // a controller may act on what its client has given up on
constexpr milliseconds cancelAgain = 3s;
constexpr milliseconds cancelFails = 10s;      // the session waits this long if the cancel command fails
constexpr milliseconds cancelledJobEnds = 30s; // and this long if the command succeeds
constexpr milliseconds guardGivesUp = 1h;
constexpr milliseconds endTimeSlack = 59s; // LSF and PBS report times to about a minute only
constexpr milliseconds leftAtLimit = 2s;   // a job that vanishes this near its time limit has met it

// The ledger of jobs, and `rankdbg cleanup`.
constexpr milliseconds ledgerHeartbeat = 30s;
constexpr milliseconds silentGuardIsDead = 10min; // a heartbeat, and the time that commands may hang
constexpr milliseconds keepForeignEntries = std::chrono::days(7);
constexpr milliseconds firstCleanupPoll = 20ms;
constexpr milliseconds slowestCleanupPoll = 1s;

// The window.
constexpr milliseconds typingPause = 250ms;
constexpr milliseconds remoteTypingPause = 1s; // each question to another host is a login
constexpr milliseconds searchPause = 200ms;    // each search goes through every symbol of the program
constexpr milliseconds betweenOutputRedraws = 50ms;
constexpr milliseconds commandHeldUp = 2s; // until then a command that has not answered is merely slow
constexpr milliseconds clearViews = 400ms; // most steps end sooner, so the views do not blink empty

// The editor adapter.
constexpr milliseconds showProgress = 1s; // an editor offers no Pause at a stop, but progress has Cancel
constexpr milliseconds offerWithoutLaunch =
    1s;                                   // an editor may hold back `launch` until it has sent breakpoints
constexpr milliseconds answerLaunch = 3s; // dape gives up after 10 s, which ssh or a scheduler can take
constexpr milliseconds answerDisconnect = 1500ms; // VS Code waits 2 s, and a scheduler can take longer

} // namespace rankdbg::durations
