// A session, with the reports that are kept of it.

#include "cli/target.hpp"

#include "cli/report/reporter.hpp"

namespace rankdbg::cli {
namespace {

class LiveJob final : public Target {
public:
    LiveJob(io::Loop& loop, const Arguments& arguments, EventSink sink)
        : sink_(std::move(sink)),
          session_(loop, arguments.session, [this](const Event& event) { tell(event); }),
          reporter_(loop, session_, arguments,
                    {[this](const Event& event) { tell(event); }, sink_.onSnapshot}) {}

    Task<bool> start() override {
        reporter_.begin();
        return session_.start();
    }

    Task<event::CommandResult> execute(Result<Request> request, std::string text) override {
        return session_.execute(std::move(request), std::move(text));
    }

    Task<Result<std::string>> snapshot(std::string path) override {
        std::optional<report::File> file;
        if (!path.empty()) {
            const auto named = report::reportFile(path);
            if (!named) {
                co_return fail(named.error());
            }
            file = *named;
        }
        co_return co_await reporter_.snapshot(session::Occasion::Command, file);
    }

    Task<int> close(Ending ending) override {
        co_await reporter_.lastLook(ending.signal);
        const int status = ending.status(co_await session_.close());
        co_return reporter_.finish(status) ? status : std::max(status, 1);
    }

    [[nodiscard]] bool over() const override { return session_.over(); }
    [[nodiscard]] RankSet focus() const override { return session_.focus(); }
    [[nodiscard]] session::Standing standing() const override { return session_.standing(); }
    session::Session* live() override { return &session_; }
    void setTimeout(std::optional<io::Duration> timeout) override { session_.setTimeout(timeout); }

    void commandEnded(const Request& request, const event::CommandResult& result) override {
        reporter_.commandEnded(request, result);
    }
    void record(const Event& event) override { reporter_.observe(event); }
    void check(const std::string& command, const std::optional<std::string>& origin,
               const event::CommandResult* result) override {
        reporter_.recorder().check(command, origin, result);
    }

private:
    void tell(const Event& event) {
        sink_.onEvent(event);
        reporter_.observe(event);
    }

    EventSink sink_;
    session::Session session_;
    report::Reporter reporter_;
};

} // namespace

std::unique_ptr<Target> liveJob(io::Loop& loop, const Arguments& arguments, EventSink sink) {
    return std::make_unique<LiveJob>(loop, arguments, std::move(sink));
}

} // namespace rankdbg::cli
