#include "agent/stack/glimpses.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <sys/syscall.h>

namespace rankdbg::agent {

Task<std::shared_ptr<const Stack>> Glimpses::take(mi::ThreadId thread) {
    if (!threads_.has(thread) || threads_.isHalted(thread)) { // it may be in a condition's call
        co_return nullptr;
    }
    const Promise<std::shared_ptr<const Stack>> promise;
    wanted_.emplace(thread, promise);
    threads_.interrupt(thread);
    io::Timer patience(loop_);
    patience.start(durations::glimpse, [promise] { promise.resolve(nullptr); });
    co_return co_await promise.task();
}

Task<> Glimpses::halted(mi::ThreadId thread) {
    if (!wanted_.contains(thread)) {
        co_return;
    }
    stacks_.forget();
    const auto stack = (co_await stacks_.of(thread)).value_or(nullptr);
    while (const auto waiting = wanted_.extract(thread)) {
        waiting.mapped().resolve(stack);
    }
}

bool haltWouldDisturb(int pid, int kernelId) {
    // The kernel takes these up again by itself. -1 is outside any call.
    constexpr auto harmless = std::to_array<long>({
        -1,
        SYS_sched_yield,
        SYS_nanosleep,
        SYS_clock_nanosleep,
        SYS_restart_syscall,
        SYS_futex,
        SYS_ppoll,
        SYS_pselect6,
        SYS_wait4,
        SYS_waitid,
#ifdef SYS_poll
        SYS_poll,
        SYS_select,
        SYS_pause,
#endif
    });
    const auto state = io::readFile(fmt::format("/proc/{}/task/{}/syscall", pid, kernelId)).value_or("");
    const auto call = parseInt(splitWord(state).first);
    return !state.starts_with("running") && (!call || std::ranges::find(harmless, *call) == harmless.end());
}

} // namespace rankdbg::agent
