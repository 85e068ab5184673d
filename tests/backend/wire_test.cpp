// Only the key gets in. All on loopback.
#include "io/fd.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "wire/contact.hpp"
#include "wire/link.hpp"

#include <arpa/inet.h>
#include <csignal>
#include <filesystem>
#include <gtest/gtest.h>

namespace rankdbg::wire {
namespace {

using namespace std::chrono_literals;

class Wire : public testing::Test {
protected:
    Result<std::shared_ptr<Link>> dial(const std::string& withKey, int port) {
        return loop.run(connect(loop, {{"127.0.0.1"}, port, withKey, 10s}));
    }

    io::Loop loop;
    const std::string key = randomHex(32);
    std::vector<std::shared_ptr<Link>> accepted;
    std::unique_ptr<Server> server =
        Server::open(loop, key, true, [this](auto link) { accepted.push_back(std::move(link)); }).value();
};

TEST_F(Wire, StrangersAreRefusedAndTheKeyStillGetsIn) {
    EXPECT_FALSE(dial(randomHex(32), server->port()));
    const io::Fd plain(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(server->port())), {htonl(INADDR_LOOPBACK)}};
    ASSERT_EQ(::connect(plain.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    io::writeAll(plain.get(), "GET / HTTP/1.0\r\n\r\n");

    const auto link = dial(key, server->port()).value();
    const std::vector<std::string> sent = {"", "one", std::string(1000000, 'x')};
    link->start({.onClosed = [](const std::string&) {}});
    for (const auto& frame : sent) {
        link->send(frame);
    }
    loop.runUntil([&] { return !accepted.empty(); });
    std::vector<std::string> received;
    accepted[0]->start({.onFrame = [&](std::string_view frame) { received.emplace_back(frame); }});
    loop.runUntil([&] { return received.size() == sent.size(); });
    EXPECT_TRUE(received == sent);
    EXPECT_EQ(accepted.size(), 1U);
}

TEST_F(Wire, AServerWithOnlyACertificateIsRefused) {
    if (!io::findProgram("openssl")) {
        GTEST_SKIP() << "openssl is not installed.";
    }
    const auto pem = testing::TempDir() + "rankdbg-" + randomHex(4) + ".pem";
    const auto made = io::capture({.argv = {"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes",
                                            "-subj", "/CN=x", "-keyout", pem, "-out", pem}},
                                  30s);
    ASSERT_TRUE(made.value().exit.clean()) << made->err;
    auto input = io::makePipe();
    auto output = io::makePipe();
    const int pid = io::spawn({.argv = {"openssl", "s_server", "-accept", "127.0.0.1:0", "-cert", pem},
                               .descriptors = {{0, input.read.get()}, {1, output.write.get()}}})
                        .value();
    int port = 0;
    io::LineSplitter lines([&](std::string_view line) {
        port = line.starts_with("ACCEPT ") ? std::stoi(std::string(line.substr(line.rfind(':') + 1))) : port;
    });
    io::Reader reader(
        loop, std::move(output.read), [&](std::string_view bytes) { lines.feed(bytes); }, nullptr);
    loop.runUntil([&] { return port != 0; });
    const auto link = dial(key, port);
    ::kill(pid, SIGKILL);
    std::filesystem::remove(pem);
    ASSERT_FALSE(link);
    EXPECT_EQ(link.error().message, "127.0.0.1: it did not prove the session's key");
}

} // namespace
} // namespace rankdbg::wire
