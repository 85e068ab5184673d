// A JSON report in the place of a job.

#include "cli/target.hpp"

#include "cli/report/files.hpp"
#include "cli/report/replay.hpp"

namespace rankdbg::cli {
namespace {

class SavedReport final : public Target {
public:
    SavedReport(io::Loop& loop, const Arguments& arguments, EventSink sink)
        : loop_(loop), arguments_(arguments), sink_(std::move(sink)) {}

    Task<bool> start() override {
        const auto opened = report::load(*arguments_.savedReport).and_then([this](report::Report saved) {
            replay_.emplace(std::move(saved), sink_.onEvent);
            return report::filesOf(arguments_.reports, arguments_.junit).and_then([this](const auto& files) {
                return report::writeAll(files, replay_->report());
            });
        });
        if (!opened) {
            replay_.reset();
            over_ = true;
            sink_.onEvent(event::Notice{Severity::Error, opened.error().message});
        } else if (!arguments_.session.batch || arguments_.json) {
            replay_->begin();
        }
        co_return opened.has_value();
    }

    Task<event::CommandResult> execute(Result<Request> request, std::string text) override {
        const Promise<> turn;
        loop_.post([turn] { turn.resolve(); });
        co_await turn.task();
        over_ = over_ || (request && std::holds_alternative<command::Quit>(request->command));
        const auto asked = replay_ ? request : fail(ErrorKind::NotStarted, "No report is open.");
        auto result = asked ? replay_->answer(*asked)
                            : resultOf(replay_ ? session::asInvalid(asked.error()) : asked.error());
        result.command = std::move(text);
        co_return result;
    }

    Task<Result<std::string>> snapshot(std::string path) override {
        if (!replay_ || path.empty()) {
            co_return replay_ ? Result<std::string>(toText(replay_->report())) : fail("No report is open.");
        }
        co_return report::reportFile(path)
            .and_then([this](const report::File& file) { return file.write(replay_->report()); })
            .map([&] { return "Wrote " + path + '.'; });
    }

    Task<int> close(Ending ending) override {
        co_return ending.status(replay_ ? session::Outcome::Fine : session::Outcome::BadUsage);
    }

    [[nodiscard]] bool over() const override { return over_; }
    [[nodiscard]] RankSet focus() const override { return replay_ ? replay_->focus() : RankSet(); }
    [[nodiscard]] session::Standing standing() const override {
        return {replay_ ? replay_->states() : Groups<RankStatus>()};
    }

private:
    io::Loop& loop_;
    const Arguments& arguments_;
    EventSink sink_;
    std::optional<report::Replay> replay_;
    bool over_ = false;
};

} // namespace

std::unique_ptr<Target> savedReport(io::Loop& loop, const Arguments& arguments, EventSink sink) {
    return std::make_unique<SavedReport>(loop, arguments, std::move(sink));
}

} // namespace rankdbg::cli
