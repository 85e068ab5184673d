// The stream between the two ends of a remote session, over connections that break at any byte.
#include "cli/remote/resumable_stream.hpp"

#include <gtest/gtest.h>
#include <random>

namespace rankdbg::cli::remote {
namespace {

struct End {
    std::string sent;
    std::string received;
    std::string inFlight;
    ResumableStream stream{{.write = [this](std::string_view bytes) { inFlight += bytes; },
                            .onPiece = [this](Piece, std::string_view bytes) { received += bytes; },
                            .onOpen = [] {}}};

    void deliverTo(End& other, std::size_t most) {
        const auto bytes = inFlight.substr(0, most);
        inFlight.erase(0, most);
        other.stream.feed(bytes);
    }
};

TEST(ResumableStream, DeliversEachByteOnceWhereverTheConnectionBreaks) {
    for (unsigned seed = 1; seed <= 200; ++seed) {
        std::mt19937 random(seed);
        std::array<End, 2> ends;
        const auto reconnect = [&] {
            for (auto& end : ends) {
                end.inFlight = "Welcome\x1e to the cluster"; // as a login shell may write
                end.stream.connected();
            }
        };
        reconnect();
        for (int step = 0; step < 300; ++step) {
            const auto which = random() % 2;
            End& end = ends.at(which);
            if (const auto choice = random() % 20; choice == 0) {
                reconnect();
            } else if (choice < 3) {
                end.stream.confirm();
            } else if (choice < 9) {
                const auto bytes = "\x1eH1\n" + std::to_string(step); // data may look like a frame
                end.sent += bytes;
                end.stream.send(Piece::Data, bytes);
            } else {
                end.deliverTo(ends.at(1 - which), random() % 40);
            }
        }
        for (std::size_t turn = 0; turn < 6; ++turn) {
            ends.at(turn % 2).stream.confirm();
            ends.at(turn % 2).deliverTo(ends.at(1 - turn % 2), std::string::npos);
        }
        ASSERT_EQ(ends[0].received, ends[1].sent) << "seed " << seed;
        ASSERT_EQ(ends[1].received, ends[0].sent) << "seed " << seed;
        ASSERT_EQ(ends[0].stream.unconfirmedBytes() + ends[1].stream.unconfirmedBytes(), 0U)
            << "seed " << seed;
    }
}

} // namespace
} // namespace rankdbg::cli::remote
