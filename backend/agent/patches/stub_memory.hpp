// The memory that one rank's stubs need: room for their code, and what they share with the agent. A thread of
// the rank maps both, by the preload library's service.
#pragma once

#include "agent/patches/escort.hpp"
#include "rank_abi/stubs.hpp"

namespace rankdbg::agent {

class StubMemory {
public:
    StubMemory(mi::Gdb& gdb, Escort& escort, StubTable& table, symbols::Program& program, int pid)
        : gdb_(gdb), escort_(escort), table_(table), program_(program), pid_(pid) {}

    // Why this rank can have no stubs at all.
    Result<> possible();
    // These two borrow a thread that is halted at a site.
    Task<Result<>> share(mi::Halt halt);
    // An equal stub serves again.
    Task<Result<const PlacedStub*>> place(patching::Stub stub, mi::Halt halt);

    // Null before `share`.
    [[nodiscard]] stubs::Shared* shared() const { return shared_.get(); }
    [[nodiscard]] mi::Address sharedInRank() const { return sharedInRank_; }
    [[nodiscard]] mi::Address offInRank() const { return request_ + offsetof(stubs::Request, off); }

private:
    struct Unmap {
        void operator()(stubs::Shared* shared) const;
    };
    struct Room {
        mi::Address next = 0;
        mi::Address end = 0;
    };

    Result<> examine();
    Task<Result<stubs::Request>> ask(mi::Halt halt, mi::Address address, std::size_t size);
    std::optional<mi::Address> takeRoom(std::pair<mi::Address, mi::Address> window, std::size_t size);
    void addRecoveries(const PlacedStub& stub);

    mi::Gdb& gdb_;
    Escort& escort_;
    StubTable& table_;
    symbols::Program& program_;
    int pid_;
    std::optional<Result<>> possible_;
    mi::Address request_ = 0;
    mi::Address entry_ = 0;
    mi::Address end_ = 0;
    std::unique_ptr<stubs::Shared, Unmap> shared_;
    mi::Address sharedInRank_ = 0;
    std::vector<Room> rooms_;
    std::map<patching::Code, const PlacedStub*> byCode_;
};

} // namespace rankdbg::agent
