#include "agent/patches/stub_memory.hpp"

#include "io/fd.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"
#include "io/process_memory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace rankdbg::agent {
namespace {

constexpr mi::Address roomSize = 0x10000;

// The start of free pages that hold an address of the window. Below the site, nothing is in the way of the
// heap or the stack. A margin stays free, so that a stray access next to a mapping still faults.
std::optional<mi::Address> freePagesFor(int pid, std::pair<mi::Address, mi::Address> window,
                                        mi::Address site) {
    constexpr mi::Address page = 0x1000;
    constexpr mi::Address margin = 0x2000;
    std::optional<mi::Address> best;
    mi::Address from = 0x100000; // a null pointer with a modest offset must fault too
    for (const auto& region : io::regionsOf(pid)) {
        const auto lowest = std::max(from + margin, window.first / page * page);
        const auto highest =
            std::min(region.from - std::min(region.from, margin + roomSize), window.second / page * page);
        if (lowest <= highest && region.name != "[stack]" &&
            (highest < site || best.value_or(site) >= site)) {
            const auto roomy =
                window.second - std::min(window.second, roomSize); // so that later stubs fit too
            best = std::clamp(roomy / page * page, lowest, highest);
        }
        from = region.to;
    }
    return best;
}

bool hasShadowStack(int pid) {
    const auto status = io::readFile(fmt::format("/proc/{}/status", pid)).value_or("");
    return status.find("x86_Thread_features:\tshstk") != std::string::npos;
}

} // namespace

void StubMemory::Unmap::operator()(stubs::Shared* shared) const {
    ::munmap(shared, sizeof *shared);
}

Result<> StubMemory::examine() {
#if defined(__x86_64__)
    const bool suits = __builtin_cpu_supports("avx"); // and so XSAVE, which the service uses
#else
    const bool suits = false;
#endif
    if (!suits) {
        return fail("Conditions run inside a rank only on x86-64 with AVX.");
    }
    entry_ = program_.addressOfSymbol(stubs::entrySymbol, stubs::library).value_or(0);
    end_ = program_.addressOfSymbol(stubs::endSymbol, stubs::library).value_or(0);
    request_ = program_.addressOfSymbol(stubs::requestSymbol, stubs::library).value_or(0);
    if (entry_ == 0 || end_ == 0 || request_ == 0) {
        return fail(
            "The rank lacks rankdbg's library, as in a job that was attached to or is linked statically.");
    }
    if (rlimit files{};
        ::prlimit(pid_, RLIMIT_FSIZE, nullptr, &files) == 0 && files.rlim_cur < sizeof(stubs::Shared)) {
        return fail("The rank's limit on the size of files is below 8 MB.");
    }
    return hasShadowStack(pid_) ? fail("The rank runs with a shadow stack.") : Result<>();
}

Result<> StubMemory::possible() {
    if (!possible_) {
        possible_ = examine();
    }
    return *possible_;
}

Task<Result<stubs::Request>> StubMemory::ask(mi::Halt halt, mi::Address address, std::size_t size) {
    stubs::Request request{halt.at.address, address, size};
    const std::string_view asked(reinterpret_cast<const char*>(&request), offsetof(stubs::Request, shared));
    bool served = io::writeProcess(pid_, request_, asked);
    if (served) {
        served = co_await escort_.runService(halt.thread, entry_, end_);
    }
    const auto answer = served ? io::readProcess(pid_, request_, sizeof request) : std::nullopt;
    if (!answer) {
        co_return fail("The system does not let rankdbg write to the rank's memory.");
    }
    answer->copy(reinterpret_cast<char*>(&request), sizeof request);
    co_return request;
}

Task<Result<>> StubMemory::share(mi::Halt halt) {
    if (shared_ || !possible()) {
        co_return possible();
    }
    const auto answer = co_await ask(halt, 0, 0);
    if (answer && answer->shared != 0) {
        const io::Fd file(
            ::open(fmt::format("/proc/{}/fd/{}", pid_, answer->file).c_str(), O_RDWR | O_CLOEXEC));
        void* mapped =
            ::mmap(nullptr, sizeof(stubs::Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
        shared_.reset(mapped != MAP_FAILED ? static_cast<stubs::Shared*>(mapped) : nullptr);
        sharedInRank_ = answer->shared;
    }
    if (!shared_) {
        possible_ = fail(answer ? "The rank cannot share memory with rankdbg." : answer.error().message);
    }
    co_return possible();
}

std::optional<mi::Address> StubMemory::takeRoom(std::pair<mi::Address, mi::Address> window,
                                                std::size_t size) {
    constexpr mi::Address alignment = 16;
    for (auto& room : rooms_) {
        if (const auto start = std::max(room.next, window.first);
            start <= window.second && start + size <= room.end) {
            room.next = (start + size + alignment - 1) / alignment * alignment;
            return start;
        }
    }
    return std::nullopt;
}

void StubMemory::addRecoveries(const PlacedStub& stub) {
    auto count = shared_->recoveryCount;
    const auto add = [&](std::size_t from, std::size_t to, std::size_t resume) {
        shared_->recoveries.at(count++) = {stub.address + from, stub.address + to, stub.address + resume};
    };
    for (const auto& zone : stub.zones) {
        add(zone.from, zone.to, zone.toPass);
    }
    add(stub.afterTrap, stub.afterTrap + 1, stub.displaced);
    shared_->recoveryCount = count;
}

Task<Result<const PlacedStub*>> StubMemory::place(patching::Stub stub, mi::Halt halt) {
    if (const auto known = byCode_.find(stub.code); known != byCode_.end()) {
        co_return known->second;
    }
    if (shared_->recoveryCount + stub.zones.size() + 1 > shared_->recoveries.size()) {
        co_return fail("The rank has had too many different conditions.");
    }
    const auto window = stub.window();
    auto address = takeRoom(window, stub.code.bytes.size());
    // Another thread may map the same pages first.
    while (const auto pages = address ? std::nullopt : freePagesFor(pid_, window, halt.at.address)) {
        const auto answer = co_await ask(halt, *pages, roomSize);
        if (answer && answer->address != 0) {
            rooms_.push_back({*pages, *pages + roomSize});
            address = takeRoom(window, stub.code.bytes.size());
        } else if (freePagesFor(pid_, window, halt.at.address) != pages) {
            continue;
        }
        break;
    }
    if (!address) {
        co_return fail(stub.displacement.replaced() < patching::jumpSize
                           ? "The instruction there is too short for a jump. Try the next line."
                           : "The rank has no free addresses near that code.");
    }
    if (const auto written = co_await gdb_.memory.write(halt.thread, *address, stub.code.placedAt(*address));
        !written) {
        co_return fail(written.error());
    }
    const auto& placed = table_.all[*address] = PlacedStub{stub, *address};
    addRecoveries(placed);
    co_return byCode_[stub.code] = &placed;
}

} // namespace rankdbg::agent
