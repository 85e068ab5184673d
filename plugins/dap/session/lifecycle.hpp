// Starts, restarts and ends the session, and knows how far that has got.
#pragma once

#include "dap/request_queue.hpp"
#include "dap/session/launch.hpp"

namespace rankdbg::dap {

enum class Phase { Uninitialized, Idle, Starting, Ready, Ending, Ended };

class Lifecycle {
public:
    Lifecycle(io::Loop& loop, Context& context, RequestQueue& requests, JobSettings defaults)
        : context_(context), requests_(requests), defaults_(std::move(defaults)), offerTimer_(loop),
          acceptTimer_(loop) {}

    // The editor's requests.
    void initialize(const request::Initialize& abilities);
    Task<Result<>> launch(Configuration wanted, bool attach);
    void configure();
    Result<> restart(std::optional<Configuration> wanted);
    // Cancels a job that was launched, and leaves one that was attached to.
    void end();
    // For an end without a session. Returns whether that is news.
    bool endWithoutSession() { return std::exchange(phase_, Phase::Ended) != Phase::Ended; }

    // What the session does.
    void note(const Event& event);
    void settled();
    void ranksEnded();
    void complained(const std::string& text, const char* category);
    void closed(const Exit& exit);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool hasRanks() const { return phase_ == Phase::Ready && context_.job.anyLives(); }
    // Whether this run's first stop has been dealt with.
    [[nodiscard]] bool begun() const { return begun_; }
    // Whether the session has yet to accept the configuration.
    [[nodiscard]] bool accepting() const { return accepted_.has_value(); }
    // Whether the session is ending, to make way for another.
    [[nodiscard]] bool replacing() const { return replaced_.has_value(); }

private:
    Result<> adopt(Configuration wanted, bool attach);
    void offerConfiguration();
    Task<Result<>> open();
    Task<> begin();
    Task<> runAgain();

    Context& context_;
    RequestQueue& requests_;
    JobSettings defaults_;
    LaunchPlan plan_;
    Words openCommand_; // of the session that runs
    Phase phase_ = Phase::Uninitialized;
    bool offered_ = false;    // the `initialized` event has been sent
    bool configured_ = false; // configurationDone has come
    bool begun_ = false;
    std::optional<Promise<Result<>>> accepted_;
    std::optional<Promise<>> replaced_;
    Words complaints_;
    io::Timer offerTimer_;
    io::Timer acceptTimer_;
};

} // namespace rankdbg::dap
