#include "base/durations.hpp"
#include "cli/remote/remote.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "wire/channel.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::remote {
namespace {

int failToJoin(const std::string& message, int status) {
    io::writeAll(STDERR_FILENO, "rankdbg: " + message + '\n');
    return status;
}

Result<> startKeeper(io::Loop& loop, const std::string& file, const Words& graceAndArguments) {
    Words command = {io::installedFile("bin/rankdbg"), "--keep", file};
    command.insert(command.end(), graceAndArguments.begin(), graceAndArguments.end());
    auto errors = io::makePipe();
    if (const auto pid = io::spawn({.argv = command, .descriptors = {{2, errors.write.get()}}}); !pid) {
        return fail(pid.error());
    }
    errors.write.reset();
    std::string said;
    bool ready = false;
    const io::Reader reader(
        loop, std::move(errors.read), [&](std::string_view bytes) { said += bytes; }, [&] { ready = true; });
    loop.runUntil([&] { return ready; });
    return said.empty() ? Result<>() : fail(said);
}

void carry(io::Loop& loop, wire::Link& keeper) {
    bool closed = false;
    bool inputEnded = false;
    keeper.start(
        {.onFrame = [&](std::string_view bytes) { closed = closed || !io::writeAll(STDOUT_FILENO, bytes); },
         .onClosed = [&](const std::string&) { closed = true; }});
    const io::Reader input(
        loop, io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { keeper.send(bytes); },
        [&] { inputEnded = true; });
    loop.runUntil([&] { return closed || (inputEnded && keeper.queued() == 0); });
    keeper.close();
}

} // namespace

int joinKeeper(const Words& words) {
    const auto folder = io::stateDirectory("sessions", true);
    if (!folder || words[0].find_first_not_of("0123456789abcdef") != std::string::npos) {
        return failToJoin(folder ? "That is not the name of a session." : folder.error().message, 2);
    }
    const auto file = *folder + "/kept-" + words[0];
    io::Loop loop;
    if (const auto started =
            words.size() > 1 ? startKeeper(loop, file, {words.begin() + 1, words.end()}) : Result<>();
        !started) {
        return failToJoin(started.error().message, 2);
    }
    const auto contact = wire::readContact(file);
    if (!contact) {
        return failToJoin("The session has ended.", sessionIsGone);
    }
    const bool here = contact->host == io::hostName();
    const auto keeper =
        loop.run(wire::connect(loop, {here ? Words{"127.0.0.1"} : contact->addresses, contact->port,
                                      contact->key, std::chrono::seconds(contact->graceSeconds)}));
    if (!keeper && here) {
        return failToJoin("The session has ended.", sessionIsGone);
    }
    if (!keeper) {
        return failToJoin(fmt::format("This login landed on {0}, which cannot reach the session on {1} "
                                      "({2}). Next time, name {1} itself as the host.",
                                      io::hostName(), contact->host, keeper.error().message),
                          1);
    }
    carry(loop, **keeper);
    return 0;
}

} // namespace rankdbg::cli::remote
