// The frames between agents and the session, and the samples of MPI calls inside them. An input that is JSON
// stands for the same in MessagePack, which lets the seeds be text.
#include "api/mpi_sample.hpp"
#include "target.hpp"
#include "wire/messages.hpp"

#include "wire/findings.hpp"
#include <nlohmann/json.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rankdbg;
    std::string frame(textOf(data, size));
    if (const auto json = nlohmann::json::parse(frame, nullptr, false); !json.is_discarded()) {
        frame.clear();
        nlohmann::json::to_msgpack(json, frame);
    }
    if (const auto down = wire::decode<wire::Down>(frame)) {
        require(wire::decode<wire::Down>(wire::encode(*down)).has_value());
    }
    if (const auto up = wire::decode<wire::Up>(frame)) {
        require(wire::decode<wire::Up>(wire::encode(*up)).has_value());
    }
    if (const auto findings = wire::unpack<ValueText>(frame)) {
        wire::FindingsMerger<ValueText> merger;
        merger.add(*findings);
        merger.take(2);
    }
    mpi::unpack(frame);
    return 0;
}
