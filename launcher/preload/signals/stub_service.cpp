// Gives the agent room for the stubs that test conditions inside the rank, and makes them harmless once no
// debugger is left.
#if defined(__x86_64__)

#include "preload/signals/claimed_signals.hpp"
#include "rank_abi/stubs.hpp"

#include <cerrno>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): the agent and the code below find them by name.
extern "C" {
[[gnu::visibility("default"), gnu::used]] rankdbg::stubs::Request rankdbg_stub_request{};
[[gnu::used]] std::uint64_t rankdbg_stub_resume = 0;
[[gnu::used]] void rankdbg_serve_stub_request();
[[gnu::visibility("default")]] void rankdbg_stub_service_end();
}
// NOLINTEND(readability-identifier-naming)

namespace rankdbg::preload {
namespace {

stubs::Shared* sharedWithAgent = nullptr;

bool leaveStub(const siginfo_t& signal, ucontext_t& context) {
    auto& next = context.uc_mcontext.gregs[REG_RIP];
    const auto at = static_cast<std::uint64_t>(next);
    if (at == reinterpret_cast<std::uint64_t>(rankdbg_stub_service_end)) {
        return true;
    }
    for (const auto& recovery :
         std::span(sharedWithAgent->recoveries).first(sharedWithAgent->recoveryCount)) {
        if (signal.si_code > 0 && recovery.from <= at && at < recovery.to) {
            rankdbg_stub_request.off = 1;
            next = static_cast<greg_t>(recovery.resume);
            return true;
        }
    }
    return false;
}

void shareWithAgent(stubs::Request& request) {
    constexpr long memfdCreate = 319; // glibc 2.17 has neither name
    constexpr unsigned closeOnExec = 1;
    request.file = static_cast<int>(::syscall(memfdCreate, "rankdbg", closeOnExec));
    void* mapped =
        ::ftruncate(request.file, sizeof(stubs::Shared)) == 0
            ? ::mmap(nullptr, sizeof(stubs::Shared), PROT_READ | PROT_WRITE, MAP_SHARED, request.file, 0)
            : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        ::close(request.file);
        return;
    }
    ::madvise(mapped, sizeof(stubs::Shared), MADV_DONTDUMP);
    sharedWithAgent = static_cast<stubs::Shared*>(mapped);
    request.shared = reinterpret_cast<std::uint64_t>(mapped);
    for (const int signal : {SIGTRAP, SIGSEGV, SIGBUS}) {
        rankdbg_claim_signal(signal, leaveStub);
    }
}

void mapCode(stubs::Request& request) {
    if (request.file >= 0) {
        ::close(request.file);
        request.file = -1;
    }
    void* wanted = reinterpret_cast<void*>(request.address); // NOLINT(performance-no-int-to-ptr)
    void* mapped = ::mmap(wanted, request.size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped != wanted) {
        request.address = 0;
        if (mapped != MAP_FAILED) {
            ::munmap(mapped, request.size);
        }
    }
}

// As the library loads, since the service may interrupt a thread that holds the C library's locks.
[[gnu::constructor]] void spareForkedChildren() {
    inForkedChild([] { rankdbg_stub_request.off = 1; });
}

} // namespace
} // namespace rankdbg::preload

// RLIMIT_FSIZE counts a memory file too, and would raise SIGXFSZ. The agent has checked it.
void rankdbg_serve_stub_request() {
    const int before = errno;
    auto& request = rankdbg_stub_request;
    rankdbg_stub_resume = request.resumeAt;
    request.size == 0 ? rankdbg::preload::shareWithAgent(request) : rankdbg::preload::mapCode(request);
    errno = before;
}

// It skips the red zone. XSAVE's mask 0xe7 takes the x87, SSE, AVX and AVX-512, in 2,688 bytes whose header
// must start as zeros.
__asm__(R"(
    .pushsection .text
    .globl rankdbg_stub_service, rankdbg_stub_service_end
    .type rankdbg_stub_service, @function
    .type rankdbg_stub_service_end, @function
rankdbg_stub_service:
    lea -128(%rsp), %rsp
    pushfq
    .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
    push %\name
    .endr
    mov %rsp, %rbp
    sub $2752, %rsp
    and $-64, %rsp
    cld
    lea 512(%rsp), %rdi
    mov $8, %ecx
    xor %eax, %eax
    rep stosq
    mov $0xe7, %eax
    xor %edx, %edx
    xsave64 (%rsp)
    call rankdbg_serve_stub_request
    mov $0xe7, %eax
    xor %edx, %edx
    xrstor64 (%rsp)
    mov %rbp, %rsp
    .irp name, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\name
    .endr
    popfq
    lea 128(%rsp), %rsp
    int3
    .size rankdbg_stub_service, . - rankdbg_stub_service
rankdbg_stub_service_end:
    jmp *rankdbg_stub_resume(%rip)
    .size rankdbg_stub_service_end, . - rankdbg_stub_service_end
    .popsection
)");

#endif
