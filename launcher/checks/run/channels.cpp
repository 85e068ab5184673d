#include "checks/run/channels.hpp"

#include "checks/lasting.hpp"

#include <unordered_map>

namespace rankdbg::check {
namespace {

Lasting<std::array<std::unordered_map<Word, Context>, 3>> contexts;
Lasting<std::unordered_map<std::uint64_t, std::uint64_t>> ordinals;

// Below those that stand for any tag, and for none.
constexpr int belowBound = -16;

Context describeComm(Word handle) {
    Context comm{handle};
    int inter = 0;
    real<"PMPI_Comm_rank">(handle, &comm.rank);
    real<"PMPI_Comm_size">(handle, &comm.size);
    real<"PMPI_Comm_test_inter">(handle, &inter);
    comm.inter = inter != 0;
    comm.peers = comm.size;
    if (comm.inter) {
        real<"PMPI_Comm_remote_size">(handle, &comm.peers);
    }
    comm.overall = !comm.inter && comm.size == library.worldSize && handle != library.self;
    const auto likeness =
        comm.overall ? 0 : static_cast<std::uint64_t>(comm.size) << 32U | static_cast<unsigned>(comm.rank);
    const auto place = handle == library.world  ? runs::Key{1}
                       : handle == library.self ? runs::Key{2}
                                                : nextIn({'C', likeness});
    comm.name = place.channel + place.ordinal;
    return comm;
}

} // namespace

Context& contextOf(Over what, Word handle) {
    const auto [known, fresh] =
        contexts->at(static_cast<std::size_t>(what)).try_emplace(handle, Context{handle});
    if (fresh && what == Over::Comm) {
        known->second = describeComm(handle);
    } else if (fresh) {
        const auto place = nextIn({'O', static_cast<std::uint64_t>(what)});
        known->second.name = place.channel + place.ordinal;
    }
    return known->second;
}

void forgetContext(Over what, Word handle) {
    contexts->at(static_cast<std::size_t>(what)).erase(handle);
}

runs::Key nextIn(std::initializer_list<std::uint64_t> channel) {
    const auto name = runs::hashOf(
        {reinterpret_cast<const char*>(std::data(channel)), channel.size() * sizeof(std::uint64_t)});
    return {name, (*ordinals)[name]++};
}

int portableTag(int tag) {
    const int near = std::min(library.tagBound / 4, 1 << 24);
    return tag == library.abi.anyTag       ? -1
           : tag > library.tagBound - near ? tag - library.tagBound + belowBound
                                           : tag;
}

int ownTag(int portable) {
    return portable <= belowBound ? portable - belowBound + library.tagBound : portable;
}

} // namespace rankdbg::check
