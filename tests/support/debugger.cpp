#include "support/debugger.hpp"

#include "api/json.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"
#include "io/streams.hpp"

#include <array>
#include <csignal>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

namespace rankdbg::test {
namespace {

io::Launch serving(const Sandbox& sandbox, const Words& arguments) {
    Words argv = {product("rankdbg"), "serve", "--log", sandbox.folder() + "/log"};
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    return sandbox.command(argv);
}

} // namespace

Debugger::Debugger(const Sandbox& sandbox, const Words& arguments)
    : Debugger(sandbox, serving(sandbox, arguments)) {}

Debugger::Debugger(const Sandbox& sandbox, io::Launch launch) : sandbox_(sandbox) {
    (void)std::signal(SIGPIPE, SIG_IGN);
    auto input = io::makePipe();
    auto output = io::makePipe();
    launch.descriptors = {{0, input.read.get()}, {1, output.write.get()}, {2, STDERR_FILENO}};
    pid_ = io::spawn(launch).value();
    input_ = std::move(input.write);
    output_ = std::move(output.read);
}

Debugger::~Debugger() {
    input_.reset();
    output_.reset();
    int status = 0;
    if (!exit_ && !eventually([&] { return ::waitpid(pid_, &status, WNOHANG) != 0; })) {
        ::kill(pid_, SIGSTOP); // so that the sandbox finds it, and fails the test
    }
}

void Debugger::send(const std::string& line) {
    transcript_.insert(parsed_, "> " + line + '\n');
    parsed_ += line.size() + 3;
    io::writeAll(input_.get(), line + '\n');
}

event::CommandResult Debugger::run(const std::string& command) {
    const int id = nextId_++;
    send(encodeRequest(id, command));
    return await<event::CommandResult>([id](const auto& result) { return result.id == id; });
}

event::CommandResult Debugger::request(const std::string& fields) {
    const int id = nextId_++;
    send(fmt::format(R"({{"id":{},{}}})", id, fields));
    return await<event::CommandResult>([id](const auto& result) { return result.id == id; });
}

event::CommandResult Debugger::must(const std::string& command) {
    auto result = run(command);
    if (!result.ok) {
        giveUp(command + " failed");
    }
    return result;
}

std::string Debugger::where() {
    Merger<Result<Label>> merger;
    const auto stacks = replyOf<reply::Stacks>(run("where"));
    for (const auto& [ranks, stack] : stacks.groups) {
        merger.add(ranks, stack.map([](const Backtrace& backtrace) {
            Words names;
            for (const auto& frame : backtrace.frames) {
                if (frame.kind != FrameKind::System) {
                    names.push_back(frame.place.function.value_or(""));
                }
            }
            return Label{join(names, " < ")};
        }));
    }
    return summary(merger.take());
}

std::string Debugger::start() {
    return go("status");
}

std::string Debugger::go(const std::string& command) {
    must(command);
    return changes();
}

std::string Debugger::changes() {
    Words parts;
    for (; reported_ < events_.size(); ++reported_) {
        const Event& event = events_[reported_];
        if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
            parts.push_back(fmt::format("{} {} {}", stopped->ranks.toString(),
                                        stopped->stop.signal.value_or(nameOf(stopped->stop.reason)),
                                        brief(stopped->stop.place)));
        } else if (const auto* exited = std::get_if<event::Exited>(&event)) {
            parts.push_back(
                fmt::format("{} exited {}", exited->ranks.toString(),
                            exited->exit.signal.value_or(std::to_string(exited->exit.code.value_or(0)))));
        } else if (const auto* lost = std::get_if<event::Lost>(&event)) {
            parts.push_back(lost->ranks.toString() + " lost");
        }
    }
    return join(parts, "; ");
}

event::Notice Debugger::awaitNotice(const std::string& text) {
    return await<event::Notice>(
        [&](const auto& notice) { return notice.text.find(text) != std::string::npos; });
}

std::string Debugger::output(const std::string& ranks, Stream stream) const {
    std::string text;
    for (const auto& output : all<event::Output>()) {
        const bool theirs =
            ranks.empty() ? output.ranks.empty() : output.ranks.intersects(RankSet::parse(ranks).value());
        text += theirs && output.stream == stream ? output.text : "";
    }
    return text;
}

std::string Debugger::watch(const std::string& expression) const {
    std::string latest;
    for (const auto& watch : all<event::Watch>()) {
        latest = watch.expression == expression ? summary(watch.groups) : latest;
    }
    return latest;
}

Exit Debugger::wait() {
    while (read()) {
    }
    if (int status = 0; !exit_ && ::waitpid(pid_, &status, 0) == pid_) {
        exit_ = io::exitOf(status);
    }
    return exit_.value();
}

int Debugger::quit() {
    closeInput();
    return wait().code.value_or(-1);
}

bool Debugger::read() {
    pollfd readable{output_.get(), POLLIN, 0};
    if (::poll(&readable, 1, 60000) <= 0) {
        giveUp("Timed out");
    }
    std::array<char, 65536> buffer{};
    const auto count = ::read(output_.get(), buffer.data(), buffer.size());
    transcript_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    for (auto end = transcript_.find('\n', parsed_); end != std::string::npos;
         end = transcript_.find('\n', parsed_)) {
        if (auto event = decodeEvent(std::string_view(transcript_).substr(parsed_, end - parsed_))) {
            events_.push_back(std::move(*event));
        }
        parsed_ = end + 1;
    }
    return count > 0;
}

void Debugger::readOrThrow() {
    if (!read()) {
        giveUp("The session ended");
    }
}

void Debugger::giveUp(const std::string& why) const {
    constexpr std::size_t most = 6000;
    throw std::runtime_error(why + ". The transcript ends with:\n" +
                             transcript_.substr(transcript_.size() - std::min(most, transcript_.size())) +
                             sandbox_.gdbLogs());
}

} // namespace rankdbg::test
