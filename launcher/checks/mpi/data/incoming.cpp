#include "checks/mpi/data/incoming.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/communicators.hpp"
#include "checks/mpi/error_handlers.hpp"

namespace rankdbg::check {
namespace {

Lasting<std::vector<Incoming*>> followedBuffers;
Word preparedAddress = 0;
std::array<char, 64> preparedBytes{};

std::size_t followedSize(const Region& region) {
    return std::min(static_cast<std::size_t>(region.bytes()), preparedBytes.size());
}

// The request's own error belongs to the call that completes it.
bool hasCompleted(Word request) {
    int done = 0;
    const auto outer = deferErrors();
    real<"PMPI_Request_get_status">(request, &done, library.abi.statusIgnore);
    deferErrors();
    raiseDeferredError(outer);
    return done != 0;
}

} // namespace

// Each look is a system call, so only the first passes of a line are followed.
void Incoming::prepare(const Call& call, const Region& region) {
    constexpr std::size_t mostFollowed = 8;
    const bool wanted = region.written && call.site->passes <= 2 && region.type->isDense() &&
                        !call.tolerant && !worldIsTolerant() &&
                        library.threadLevel != library.abi.threadMultiple &&
                        followedBuffers->size() < mostFollowed;
    if (region.written) {
        preparedAddress = wanted && copyFrom(region.from(), {preparedBytes.data(), followedSize(region)})
                              ? region.from()
                              : 0;
    }
}

std::unique_ptr<Incoming> Incoming::follow(const Call& call, const Region& region, Word request) {
    const bool prepared = region.written && call.site->passes <= 2 && preparedAddress == region.from();
    preparedAddress = prepared ? 0 : preparedAddress;
    return std::unique_ptr<Incoming>(prepared ? new Incoming(region, request, preparedBytes) : nullptr);
}

Incoming::Incoming(const Region& region, Word request, const Bytes& before)
    : address_(region.from()), size_(followedSize(region)), request_(request), bytes_(before) {
    followedBuffers->push_back(this);
}

Incoming::~Incoming() {
    std::erase(*followedBuffers, this);
}

void Incoming::lookAtAll(bool afterMpi) {
    if (stage != Stage::Running) { // MPI_Finalize has left some pending
        return;
    }
    for (Incoming* buffer : *followedBuffers) {
        buffer->look(afterMpi);
    }
    std::erase_if(*followedBuffers, [](Incoming* buffer) { return --buffer->looksLeft_ == 0; });
}

void Incoming::look(bool afterMpi) {
    complete_ = complete_ || (afterMpi && request_ != 0 && hasCompleted(request_));
    Bytes now = bytes_;
    copyFrom(address_, {now.data(), size_});
    std::uint64_t changed = 0;
    for (std::size_t at = 0; at < size_; ++at) {
        changed |= now[at] != bytes_[at] ? std::uint64_t{1} << at : 0;
    }
    const auto second = changed & (afterMpi ? changedOutside_ : changedOutside_ | changedInMpi_);
    written_ = written_ || second != 0 || (!afterMpi && complete_ && changed != 0);
    (afterMpi ? changedInMpi_ : changedOutside_) |= changed;
    bytes_ = now;
}

bool Incoming::wasWritten() {
    request_ = 0; // it is freed
    if (looksLeft_ > 0) {
        look(true);
    }
    return written_;
}

} // namespace rankdbg::check
