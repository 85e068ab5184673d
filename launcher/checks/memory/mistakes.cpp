#include "checks/memory/mistakes.hpp"

#include "checks/findings.hpp"
#include "checks/memory/blocks.hpp"

#include <atomic>
#include <mutex>
#include <pthread.h>

namespace rankdbg::check {
namespace {

std::mutex findingsMutex;

template <class Text>
void tell(const Finding& finding, Text text) {
    const std::scoped_lock lock(findingsMutex);
    report(finding, text);
}

Word callersOf(std::uint64_t origin) {
    return reinterpret_cast<Word>(&originAt(origin).callers);
}

Related allocation(Block block) {
    return {.role = "allocated", .callers = callersOf(block.slot().allocatedBy)};
}

Related freeing(Block block) {
    return block.slot().use == heap::Use::Freed
               ? Related{.role = "freed", .callers = callersOf(block.slot().freedBy)}
               : Related{};
}

Finding errorIn(Kind kind, const CallerFrame& caller, std::optional<Block> block) {
    heap::Callers callers;
    findCallers(caller, callers);
    lockHeap();
    const auto origin = originOf(callers);
    unlockHeap();
    return {.kind = kind,
            .error = true,
            .site = &siteAt(caller.address),
            .first = block ? allocation(*block) : Related{},
            .second = block ? freeing(*block) : Related{},
            .callers = callersOf(origin),
            .block = block ? block->layout().block : 0};
}

// For what shows long after it has happened, at a place that has nothing to do with it.
Finding lateError(Kind kind, Block block) {
    const auto& slot = block.slot();
    const auto origin = slot.use == heap::Use::Freed ? slot.freedBy : slot.allocatedBy;
    return {.kind = kind,
            .error = true,
            .site = &siteAt(originAt(origin).callers.front()),
            .first = allocation(block),
            .second = freeing(block),
            .elsewhere = true,
            .callers = callersOf(origin)};
}

std::string grouped(std::uint64_t number) {
    auto text = format("%lu", number);
    for (auto at = text.size(); at > 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

// Such as "0 bytes past the 8,000 of `u`".
std::string relation(Block block, Word address) {
    const auto layout = block.layout();
    const auto size = grouped(block.slot().size);
    if (layout.block <= address && address < layout.end) {
        return format("byte %s of the %s{of}", grouped(address - layout.block).c_str(), size.c_str());
    }
    const auto distance = address < layout.block ? layout.block - address : address - layout.end;
    return format("%s byte%s %s the %s{of}", grouped(distance).c_str(), distance == 1 ? "" : "s",
                  address < layout.block ? "before" : "past", size.c_str());
}

// Fast kernels load whole vectors, and drop what lies past the end.
bool mayReadAhead(const Access& access, const heap::Layout& layout) {
    constexpr Word widestVector = 64;
    const auto library = libraryAt(access.instruction).value_or("");
    return std::string_view(access.verb) == "reads" && access.address - layout.end < widestVector &&
           (library.find("blas") != std::string_view::npos || library.starts_with("libmkl") ||
            library.starts_with("libblis") || library.starts_with("libsci"));
}

bool isOnOwnStack(Word address, const CallerFrame& caller) {
    thread_local Word top = 0;
    if (pthread_attr_t attributes; top == 0) {
        top = 1; // the C library frees memory of its own meanwhile
        if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
            void* lowest = nullptr;
            std::size_t size = 0;
            ::pthread_attr_getstack(&attributes, &lowest, &size);
            ::pthread_attr_destroy(&attributes);
            top = caller.stack - reinterpret_cast<Word>(lowest) < size ? reinterpret_cast<Word>(lowest) + size
                                                                       : 1;
        }
    }
    constexpr Word deepest = 1U << 30U; // or the caller is on a coroutine's stack
    return caller.stack <= address && address < top && top - caller.stack < deepest;
}

constexpr std::array allocators = {"malloc or ALLOCATE", "new", "new[]"};
constexpr std::array deallocators = {"free or DEALLOCATE", "delete", "delete[]"};

} // namespace

void reportAccess(Block block, const Access& access) {
    const bool freed = block.slot().use == heap::Use::Freed;
    const bool doubtful = !freed && mayReadAhead(access, block.layout());
    tell({.kind = freed ? Kind::UseAfterFree : Kind::HeapOverflow,
          .error = !doubtful,
          .site =
              &siteAt(access.instruction + 1), // like a return address, it lies past the instruction's start
          .first = allocation(block),
          .second = freeing(block),
          .block = block.layout().block},
         [&] {
             return format("It %s %s, allocated{at}%s.%s", access.verb,
                           relation(block, access.address).c_str(), freed ? " and freed{at2}" : "",
                           doubtful ? " The library may only be reading ahead." : "");
         });
}

void reportBrokenEdge(Block block, Word changed, const CallerFrame* caller) {
    tell(caller != nullptr ? errorIn(Kind::HeapOverflow, *caller, block)
                           : lateError(Kind::HeapOverflow, block),
         [&] {
             const bool below = changed < block.layout().block;
             const bool otherEnd = block.position.isGuarded() &&
                                   below != (rankdbg_heap.guard == heap::Guard::Below) &&
                                   (below || block.slot().size % (2 * heap::edge) == 0);
             return format(
                 "Something has written %s, allocated{at}. No guard page lay there, so it shows only %s. "
                 "To find the line, %s.",
                 relation(block, changed).c_str(),
                 caller != nullptr ? "now, as the block is freed" : "at the end of the run",
                 !otherEnd ? "`watch` that element"
                 : below   ? "use --guard-page below"
                           : "use --guard-page above");
         });
}

void reportWriteAfterFree(Block block, Word changed) {
    tell(lateError(Kind::UseAfterFree, block), [&] {
        return format(
            "Something has written %s, allocated{at}, after it was freed{at2}. The block had no guard "
            "page, so that shows only now.",
            relation(block, changed).c_str());
    });
}

void reportBadFree(Word address, std::optional<Block> block, heap::Family family, const CallerFrame& caller) {
    if (!block || block->slot().use == heap::Use::Never) {
        tell(errorIn(Kind::BadFree, caller, {}), [] { return "It frees an address that is in no block."; });
        return;
    }
    const Word start = block->layout().block;
    // An array of objects with destructors begins with their count.
    constexpr Word largestCount = 64;
    if (block->slot().use == heap::Use::Live && block->slot().family == heap::Family::NewArray &&
        family != heap::Family::NewArray && address - start <= largestCount) {
        reportWrongFamily(*block, family, caller);
    } else if (block->slot().use == heap::Use::Freed) {
        tell(errorIn(Kind::BadFree, caller, block), [&] {
            return format("It frees the %s bytes{of} a second time. They were allocated{at} and freed{at2}.",
                          grouped(block->slot().size).c_str());
        });
    } else {
        tell(errorIn(Kind::BadFree, caller, block), [&] {
            return format("It frees an address that is not a block's start, but %s, allocated{at}.",
                          relation(*block, address).c_str());
        });
    }
}

void reportWrongFamily(Block block, heap::Family family, const CallerFrame& caller) {
    tell(errorIn(Kind::BadFree, caller, block), [&] {
        const auto own = static_cast<std::size_t>(block.slot().family);
        return format("It gives to %s what %s allocated{at}. Use %s.",
                      deallocators[static_cast<std::size_t>(family)], allocators[own], deallocators[own]);
    });
}

void checkSize(std::size_t size, const CallerFrame& caller) {
    constexpr std::size_t unset = heap::unsetPattern & UINT32_MAX;
    if (size == heap::unsetPattern || (size >= unset && size % unset == 0)) {
        auto finding = errorIn(Kind::Uninitialised, caller, {});
        finding.error = false;
        tell(finding, [&] {
            return format("It allocates %s bytes. That size seems to come from an integer in heap memory "
                          "that was never set.",
                          grouped(size).c_str());
        });
    }
}

bool reportIfNeverAllocated(Word address, const CallerFrame& caller) {
    heap::Callers callers;
    if (!rankdbg_heap.active || findCallers(caller, callers) != Asker::Program) {
        return false;
    }
    const char* what = address == heap::unsetPattern   ? "a pointer that was never set"
                       : address == heap::freedPattern ? "a pointer that it has read from a freed block"
                       : isOnOwnStack(address, caller) ? "an address on the stack"
                       : libraryAt(address)            ? "the address of a static variable"
                       : address % sizeof(Word) != 0 || !isMapped(address)
                           ? "an address that no allocation has given"
                           : nullptr;
    if (what != nullptr) {
        tell(errorIn(Kind::BadFree, caller, {}), [&] { return format("It frees %s.", what); });
    }
    return what != nullptr;
}

void tellLimit(const char* text) {
    static std::array<std::atomic<const char*>, 8> told{};
    if (text == nullptr || *text == '\0') {
        return;
    }
    for (auto& one : told) {
        const char* known = one.load(std::memory_order_relaxed);
        if (known == nullptr && one.compare_exchange_strong(known, text)) {
            const std::scoped_lock lock(findingsMutex);
            noteLimit(text);
            return;
        }
        if (known == text) {
            return;
        }
    }
}

} // namespace rankdbg::check
