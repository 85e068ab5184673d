// The buffers that pending operations own.
#pragma once

#include "checks/mpi/data/incoming.hpp"

#include <list>

namespace rankdbg::check {

void beginLoans();

// Reports a pending operation that uses the same memory, if either of the two writes it.
void checkAgainstLoans(const Call& call, const Region& region);

struct Loan {
    Region region;
    Word from; // the region's bounds, for a quick search
    Word to;
    Id id;
    const Site* site;
    Word stack;
    bool fortran;
    std::optional<std::uint64_t> checksum;
    std::unique_ptr<Incoming> incoming;
    // A blocking send that has read a pending receive's buffer, and its time on raceClock.
    const Site* readBy = nullptr;
    std::uint64_t readAt = 0;
};

// What one operation, or one epoch, has been lent.
class Loans {
public:
    Loans() = default;
    ~Loans() { forget(); }
    Loans(Loans&& other) noexcept : loans_(std::exchange(other.loans_, {})) {}
    Loans& operator=(Loans&& other) noexcept {
        loans_.swap(other.loans_);
        return *this;
    }

    void lend(const Call& call, const Region& region, Word request = 0);
    // The operation is complete: reports a buffer that has changed or has gone meanwhile.
    // `sentAt` is the time of a received message on raceClock.
    void giveBack(const Call& call, std::optional<std::uint64_t> sentAt = {});
    void forget();

private:
    std::vector<std::list<Loan>::iterator> loans_;
};

} // namespace rankdbg::check
