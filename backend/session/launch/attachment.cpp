#include "session/launch/attachment.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "session/launch/attach_route.hpp"
#include "session/launch/contact_setup.hpp"

#include "base/durations.hpp"
#include <csignal>
#include <fmt/core.h>

namespace rankdbg::session {

Result<> Attachment::start() {
    const auto folder = io::stateDirectory("sessions", options_.cores.empty());
    if (!folder) {
        return fail(folder.error());
    }
    contactFile_ = *folder + '/' + wire::randomHex(8);
    const auto route =
        findRoute(options_, {io::installedFile("bin/rankdbg-agent"), "--attach", contactFile_}, emit_);
    if (!route) {
        return fail(route.error());
    }
    hosts_ = route->hosts;
    cores_ = route->search.cores;
    auto contact = openContact(options_, nodes_, route->job || hosts_.size() > 1);
    if (!contact) {
        return fail(contact.error());
    }
    contact->search = route->search;
    if (route->job) {
        emit_(*route->job);
    }
    auto started = wire::writeContact(contactFile_, *contact);
    for (const auto& command : route->commands) {
        started = started.and_then([&] { return run(command); });
    }
    return started;
}

Result<> Attachment::run(const std::vector<std::string>& argv) {
    auto output = io::makePipe();
    const auto pid =
        io::spawn({.argv = argv, .descriptors = {{1, output.write.get()}, {2, output.write.get()}}});
    if (!pid) {
        return fail(pid.error());
    }
    Command& command = commands_.emplace_back();
    command.pid = *pid;
    command.output.emplace(
        loop_, std::move(output.read),
        [&command](std::string_view bytes) { command.said += command.said.size() < 4000 ? bytes : ""; },
        nullptr);
    loop_.onChildExit(*pid, [this, &command, program = std::string(baseName(argv.front()))](int status) {
        command.pid.reset();
        command.output->drain();
        if (searched_ < hosts_.size()) {
            listener_.onFailure(fmt::format("Cannot reach the job's nodes: {} ended with {}. {}", program,
                                            io::describe(io::exitOf(status)), trim(command.said)));
        }
        if (onCommandEnd_) {
            onCommandEnd_();
        }
    });
    return {};
}

Groups<Label> Attachment::hostsOfCores(const RankSet& ranks) const {
    Merger<Label> merger;
    for (const auto& core : cores_) {
        merger.add(ranks & RankSet(Rank{core.rank}), {.value = core.host});
    }
    return merger.take();
}

void Attachment::hostSearched() {
    if (++searched_ == hosts_.size()) {
        removeContact(); // no guard would, should we be killed
        listener_.onSearched();
    }
}

Task<> Attachment::end(Waiter& waiter) {
    onCommandEnd_ = [&waiter] { waiter.notify(); };
    removeContact();
    co_await nodes_.dismissAgents(true);
    const auto running = [](const Command& command) { return command.pid.has_value(); };
    co_await waiter.until([&] { return std::ranges::none_of(commands_, running); },
                          WaitLimit::after(durations::attachCommandsEnd));
    for (const auto& command : commands_) {
        if (command.pid) {
            ::kill(*command.pid, SIGTERM);
        }
    }
}

void Attachment::removeContact() {
    ::unlink(std::exchange(contactFile_, {}).c_str());
}

} // namespace rankdbg::session
