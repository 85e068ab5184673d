// What lacks the key, or is another user's, gets nowhere on the sockets of a session that this test started.
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"
#include "io/streams.hpp"
#include "support/debugger.hpp"
#include "wire/contact.hpp"
#include "wire/link.hpp"

#include <arpa/inet.h>
#include <filesystem>
#include <gmock/gmock.h>
#include <sys/un.h>
#include <sys/wait.h>

namespace rankdbg::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

class Strangers : public testing::Test {
protected:
    void SetUp() override {
        job.start();
        environment = io::environmentOf(sandbox.pidsOf("ring").at(0));
        contact = wire::readContact(environment.at("RANKDBG_CONTACT")).value();
    }

    void TearDown() override {
        EXPECT_EQ(job.print("6 * 7"), "0-1: 42");
        EXPECT_TRUE(job.all<event::Lost>().empty() && job.all<event::Notice>().empty()) << job.transcript();
        EXPECT_EQ(job.quit(), 0);
    }

    [[nodiscard]] io::Fd plainConnection() const {
        io::Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_in address{
            AF_INET, htons(static_cast<std::uint16_t>(contact.port)), {htonl(INADDR_LOOPBACK)}};
        EXPECT_EQ(::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
        return socket;
    }

    static void awaitClose(const io::Fd& socket) {
        for (char byte = 0; ::read(socket.get(), &byte, 1) > 0;) {
        }
    }

    Result<std::shared_ptr<wire::Link>> dial(const std::string& key) {
        return loop.run(wire::connect(loop, {{"127.0.0.1"}, contact.port, key, 10s}));
    }

    Sandbox sandbox;
    Debugger job{sandbox, {"-n", "2", program("ring"), "forever"}};
    io::Settings environment;
    wire::Contact contact;
    io::Loop loop;
};

TEST_F(Strangers, AreRefusedOrDroppedOnTheSessionsPort) {
    std::vector<io::Fd> idle(100);
    std::ranges::generate(idle, [&] { return plainConnection(); });
    EXPECT_FALSE(dial(wire::randomHex(32)));
    EXPECT_FALSE(dial(""));
    const auto garbage = plainConnection();
    io::writeAll(garbage.get(), std::string(1000, '\xff'));
    awaitClose(garbage);

    // Even with the key.
    for (const auto& frame : {std::string("no message"), std::string(wire::largestFrame + 1, 'x'),
                              std::string(1000000, '\x91')}) {
        bool closed = false;
        const auto link = dial(contact.key).value();
        link->start({.onClosed = [&](const std::string&) { closed = true; }});
        link->send(frame);
        loop.runUntil([&] { return closed; });
    }
    EXPECT_EQ(job.print("1"), "0-1: 1") << "while the idle ones are still there";
    std::ranges::for_each(idle, awaitClose);
}

TEST_F(Strangers, OfAnotherUidGetNoWelcomeFromTheAgent) {
    if (::geteuid() != 0) {
        GTEST_SKIP() << "only root can become another user";
    }
    const auto& name = environment.at("RANKDBG_SOCKET");
    const auto welcomed = [&](uid_t user) {
        const int child = ::fork();
        if (child == 0) {
            sockaddr_un address{AF_UNIX};
            const auto length = offsetof(sockaddr_un, sun_path) + 1 +
                                name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
            const int socket = ::socket(AF_UNIX, SOCK_SEQPACKET, 0);
            char byte = 0;
            ::_exit(::setuid(user) != 0 || ::connect(socket, reinterpret_cast<sockaddr*>(&address),
                                                     static_cast<socklen_t>(length)) != 0
                        ? 2
                        : static_cast<int>(::read(socket, &byte, 1)));
        }
        int status = 0;
        ::waitpid(child, &status, 0);
        return WEXITSTATUS(status);
    };
    EXPECT_EQ(welcomed(65534), 0);
    EXPECT_EQ(welcomed(0), 1);
}

TEST_F(Strangers, CanReadTheKeyNowhere) {
    job.must("env");
    EXPECT_THAT(job.transcript(), Not(HasSubstr(contact.key)));
    for (const auto& process : sandbox.processes()) {
        for (const char* file : {"/cmdline", "/environ"}) {
            EXPECT_THAT(io::readFile("/proc/" + std::to_string(process.pid) + file).value_or(""),
                        Not(HasSubstr(contact.key)));
        }
    }
    Words holders;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sandbox.folder())) {
        if (entry.is_regular_file() &&
            io::readFile(entry.path()).value_or("").find(contact.key) != std::string::npos) {
            holders.push_back(entry.path());
            EXPECT_EQ(entry.status().permissions(),
                      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
        }
    }
    EXPECT_EQ(holders, Words{environment.at("RANKDBG_CONTACT")});
}

} // namespace
} // namespace rankdbg::test
