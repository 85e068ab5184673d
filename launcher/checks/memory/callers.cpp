// The compiler's unwinder takes microseconds for a stack. So it is asked once for each return address, and
// from its answer we learn how to get from that frame to the next.

#include "checks/memory/callers.hpp"

#include "preload/handle_map.hpp"
#include "rank_abi/mpi_libraries.hpp"

#include <atomic>
#include <unwind.h>

namespace rankdbg::check {
namespace {

enum class Code : std::uint8_t {
    Executable,
    Library,
    RunTime,
    Mpi,
    System
}; // Mpi includes the loader, which runs its plugins' constructors
enum class Link : std::uint8_t { Last, ByBase, BySize };

struct Rule {
    Code code = Code::System;
    Link link = Link::Last;
    std::uint16_t baseAt = 0; // how far below the caller's stack pointer its base pointer is saved, if at all
    std::uint32_t size = 0;
};

struct KnownRule {
    std::atomic<Word> claimed;
    std::atomic<Word> address; // set once the rule is there
    Rule rule;
};
std::array<KnownRule, 1U << 16U> knownRules{};
constexpr std::size_t mostProbes = 16;

// Up to here this thread's stack is known to be readable.
thread_local Word stackTop = 0;

const Rule* knownRule(Word address) {
    for (std::size_t probe = 0, at = preload::scatter(address); probe < mostProbes; ++probe) {
        const auto& known = knownRules[(at + probe) % knownRules.size()];
        if (known.address.load(std::memory_order_acquire) == address) {
            return &known.rule;
        }
    }
    return nullptr;
}

void keepRule(Word address, Rule rule) {
    for (std::size_t probe = 0, at = preload::scatter(address); probe < mostProbes; ++probe) {
        auto& known = knownRules[(at + probe) % knownRules.size()];
        Word owner = 0;
        if (known.claimed.compare_exchange_strong(owner, address)) {
            known.rule = rule;
            known.address.store(address, std::memory_order_release);
        }
        if (owner == 0 || owner == address) {
            return;
        }
    }
}

Code codeAt(Word address) {
    const auto name = libraryAt(address);
    return !name                                                                          ? Code::System
           : name->empty()                                                                ? Code::Executable
           : mpi::isPartOfMpi(*name) || mpi::isNetwork(*name) || name->starts_with("ld-") ? Code::Mpi
           : mpi::isLanguageLibrary(*name)                                                ? Code::RunTime
           : mpi::isSystemLibrary(*name) || name->starts_with("librankdbg-")              ? Code::System
                                                                                          : Code::Library;
}

bool isForeign(Code code) {
    return code == Code::Mpi || code == Code::System;
}

Word wordAt(Word address) {
    return *pointerTo<const Word>(address);
}

Rule ruleBetween(Code code, const CallerFrame& frame, const CallerFrame& outer) {
    const Word size = outer.stack - frame.stack;
    if (size == 0 || size > UINT32_MAX || wordAt(outer.stack - sizeof(Word)) != outer.address) {
        return {code};
    }
    if (outer.stack == frame.base + 2 * sizeof(Word) && wordAt(frame.base) == outer.base) {
        return {code, Link::ByBase};
    }
    Rule rule{code, Link::BySize, 0, static_cast<std::uint32_t>(size)};
    constexpr Word savedRegisters = 7 * sizeof(Word);
    for (Word below = std::min(savedRegisters, size); below > sizeof(Word) && outer.base != frame.base;
         below -= sizeof(Word)) {
        rule.baseAt =
            wordAt(outer.stack - below) == outer.base ? static_cast<std::uint16_t>(below) : rule.baseAt;
    }
    return rule;
}

// Takes the frames from the innermost outwards, and decides whose allocation it is.
class Walk {
public:
    explicit Walk(heap::Callers& callers) : callers_(callers) { callers.fill(0); }

    // False if no more are wanted.
    bool add(Word address, Code code) {
        if (isForeign(code)) { // MPI may have called a library of its own that we do not know
            foreign_ = !reachedProgram_ || (code == Code::Mpi && !reachedExecutable_);
            return false;
        }
        throughRunTime_ = count_ == 0 ? code == Code::RunTime : throughRunTime_;
        reachedProgram_ = reachedProgram_ || code != Code::RunTime;
        reachedExecutable_ = reachedExecutable_ || code == Code::Executable;
        callers_[count_++] = address;
        return count_ < callers_.size();
    }

    [[nodiscard]] Asker asker() const {
        return foreign_ || !reachedProgram_ ? Asker::Foreign
               : throughRunTime_            ? Asker::RunTime
                                            : Asker::Program;
    }

private:
    heap::Callers& callers_;
    std::size_t count_ = 0;
    bool throughRunTime_ = false;
    bool reachedProgram_ = false;
    bool reachedExecutable_ = false;
    bool foreign_ = false;
};

struct Unwound {
    Word first;
    std::array<CallerFrame, std::tuple_size_v<heap::Callers> + 1> frames{};
    std::size_t count = 0;
};

_Unwind_Reason_Code addUnwound(_Unwind_Context* context, void* data) {
    auto& unwound = *static_cast<Unwound*>(data);
    const Word address = _Unwind_GetIP(context);
    if (address != 0 && (unwound.count > 0 || address == unwound.first)) {
#if defined(__x86_64__)
        const Word base = _Unwind_GetGR(context, 6);
#else
        const Word base = 0;
#endif
        unwound.frames[unwound.count++] = {address, _Unwind_GetCFA(context), base};
    }
    return unwound.count < unwound.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

[[gnu::noinline]] Asker unwindSlowly(const CallerFrame& first, heap::Callers& callers) {
    Unwound unwound{first.address, {first}};
    if (!isForeign(codeAt(first.address))) { // the loader may hold locks that the unwinder needs
        _Unwind_Backtrace(addUnwound, &unwound);
    }
    Walk walk(callers);
    for (std::size_t at = 0; at == 0 || at < unwound.count; ++at) {
        const auto& frame = unwound.frames[at];
        const Rule* known = knownRule(frame.address);
        const Code code = known != nullptr ? known->code : codeAt(frame.address);
        const bool linked = at + 1 < unwound.count && !isForeign(code);
        stackTop = linked ? std::max(stackTop, unwound.frames[at + 1].stack) : stackTop;
        keepRule(frame.address, linked ? ruleBetween(code, frame, unwound.frames[at + 1]) : Rule{code});
        if (!walk.add(frame.address, code)) {
            break;
        }
    }
    return walk.asker();
}

} // namespace

Asker findCallers(const CallerFrame& first, heap::Callers& callers) {
    Walk walk(callers);
    for (auto frame = first; const Rule* rule = knownRule(frame.address);) {
        if (!walk.add(frame.address, rule->code)) {
            return walk.asker();
        }
#if defined(__x86_64__)
        if (rule->link == Link::Last) {
            return walk.asker();
        }
        const bool byBase = rule->link == Link::ByBase;
        const Word outer = byBase ? frame.base + 2 * sizeof(Word) : frame.stack + rule->size;
        if (outer <= frame.stack || outer > stackTop) {
            break;
        }
        frame = {wordAt(outer - sizeof(Word)), outer,
                 byBase              ? wordAt(frame.base)
                 : rule->baseAt != 0 ? wordAt(outer - rule->baseAt)
                                     : frame.base};
#else
        break;
#endif
    }
    return unwindSlowly(first, callers);
}

} // namespace rankdbg::check
