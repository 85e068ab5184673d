#include "checks/mpi/data/loans.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/heap_blocks.hpp"
#include "checks/mpi/messages/notes.hpp"
#include "checks/mpi/threads.hpp"

namespace rankdbg::check {
namespace {

Lasting<std::list<Loan>> allLoans; // the newest first

std::uint64_t checksumOf(const Region& region) {
    const auto bytes = static_cast<std::size_t>(region.bytes());
    if (region.type->isDense()) {
        return std::hash<std::string_view>()({pointerTo<char>(region.from()), bytes});
    }
    const auto packed = std::make_unique_for_overwrite<char[]>(bytes);
    packInto(packed.get(), region);
    return std::hash<std::string_view>()({packed.get(), bytes});
}

// Reading every large message twice would slow a code that moves much data.
bool isWorthSumming(Site& site, const Region& region) {
    constexpr std::int64_t small = 4096;
    constexpr std::int64_t allowance = 64 << 20;
    constexpr std::uint64_t sampling = 16;
    if (region.bytes() > small && site.summed > allowance && site.passes % sampling != 0) {
        noteLimit(
            "After a line has sent 64 MB, only every 16th of its large buffers is checked for changes.");
        return false;
    }
    site.summed += region.bytes();
    return isReadable(region, site);
}

bool isOneSided(Id id) {
    return checkerOf(id) == checkAccess;
}

// The program may use a window's memory as it likes, but must not free it.
bool isWindow(Id id) {
    return id == Id::Win_create;
}

constexpr const char* sectionRemark =
    " If it is an array section or an expression, the compiler has passed a temporary "
    "copy: pass a contiguous array, or describe the section with a datatype.";

void blockIsFreed(HeapBlock block, Word address) {
    if (stage != Stage::Running) {
        return;
    }
    constexpr Word sameStatement = 512; // a temporary is freed within so many bytes of code after its call
    const Site& site = siteAt(address);
    lockChecks();
    for (Loan& loan : *allLoans) {
        if (loan.from < block.address + block.size && block.address < loan.to) {
            if (!site.internal) {
                report({Kind::BufferInUse, true, &site, {"started", loan.site->key}}, [&] {
                    return format("The buffer of %s{at} is freed before %s.%s", nameOf(loan.id),
                                  isWindow(loan.id) ? "the window is" : "that operation is complete",
                                  loan.fortran && site.address - loan.site->address < sameStatement
                                      ? sectionRemark
                                      : "");
                });
            }
            loan.checksum.reset();
            loan.incoming.reset();
            loan.to = loan.from;
        }
    }
    unlockChecks();
}

// MPI forbids it, but it does no harm if the message can come only in answer to this send, as in BLACS.
// Whether it does shows when the message has come.
void noteSendFromReceive(const Call& call, Loan& loan) {
    loan.readBy = call.site;
    loan.incoming.reset(); // the program has first put there what it sends
    loan.readAt = ++raceClock;
    nextNoteTicks = true;
    call.warn(Kind::BufferOverlap,
              [&] {
                  return format("%s reads memory that %s{at} owns, which MPI forbids. It works only while "
                                "that message cannot come before this one is sent.",
                                call.name(), nameOf(loan.id));
              },
              {"pending", loan.site->key});
}

} // namespace

void beginLoans() {
    onFree = blockIsFreed;
}

void checkAgainstLoans(const Call& call, const Region& region) {
    constexpr std::size_t mostCompared = 1024;
    const Word from = region.from();
    const Word to = region.to();
    std::size_t compared = 0;
    Incoming::prepare(call, region);
    for (Loan& loan : *allLoans) {
        if (++compared > mostCompared) {
            noteLimit("A buffer is compared only with those of the latest 1,024 pending operations.");
            return;
        }
        if (from < loan.to && loan.from < to && (region.written || loan.region.written) &&
            !isWindow(loan.id) && overlap(region, loan.region)) {
            if (checkerOf(call.id) == checkSend && call.spec().made < 0 &&
                checkerOf(loan.id) == checkReceive) {
                noteSendFromReceive(call, loan);
                return;
            }
            call.error(isOneSided(call.id) && isOneSided(loan.id) ? Kind::RmaRace : Kind::BufferOverlap,
                       [&] {
                           return format(
                               "%s %s memory that %s{at} may still %s. Complete that operation first.",
                               call.name(), region.written ? "writes" : "reads", nameOf(loan.id),
                               loan.region.written ? "write" : "read");
                       },
                       {"pending", loan.site->key});
            return;
        }
    }
}

void Loans::lend(const Call& call, const Region& region, Word request) {
    if (region.bytes() == 0 || call.invalid) {
        return;
    }
    const bool summed = !region.written && isWorthSumming(*call.site, region);
    allLoans->push_front({region, region.from(), region.to(), call.id, call.site, call.stack, call.fortran,
                          summed ? std::optional(checksumOf(region)) : std::nullopt,
                          isWindow(call.id) ? nullptr : Incoming::follow(call, region, request)});
    loans_.push_back(allLoans->begin());
    watchBlock(region.from());
}

void Loans::giveBack(const Call& call, std::optional<std::uint64_t> sentAt) {
    for (const auto& loan : loans_) {
        const Related started{"started", loan->site->key};
        if (loan->from != loan->to && hasLeftStack(call, loan->from, loan->stack)) {
            call.error(
                Kind::BufferInUse,
                [&] {
                    return format("The buffer of %s{at} was a local variable, whose function has returned "
                                  "before this %s.",
                                  nameOf(loan->id), call.name());
                },
                started);
        } else if (loan->readBy != nullptr && sentAt && *sentAt <= loan->readAt) {
            call.error(
                Kind::BufferOverlap,
                [&] {
                    return format("The message for %s could overwrite its buffer while a send{at} was "
                                  "reading it. Use two buffers.",
                                  nameOf(loan->id));
                },
                {"sent", loan->readBy->key}, started);
        } else if (loan->incoming ? loan->incoming->wasWritten()
                                  : loan->checksum && loan->checksum != checksumOf(loan->region)) {
            // A collective may write a partial result first, and a library may do that in a thread of its
            // own.
            report({Kind::BufferInUse, !loan->incoming || checkerOf(loan->id) != checkCollective, call.site,
                    started},
                   [&] {
                       return format("The buffer of %s{at} was written before this %s, while the operation "
                                     "still owned it.",
                                     nameOf(loan->id), call.name());
                   });
        }
    }
    forget();
}

// The block stays watched, since another operation may own it too. Freeing it then finds no loan.
void Loans::forget() {
    for (const auto& loan : loans_) {
        allLoans->erase(loan);
    }
    loans_.clear();
}

} // namespace rankdbg::check
