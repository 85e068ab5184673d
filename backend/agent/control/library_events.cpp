#include "agent/control/library_events.hpp"

#include "io/fd.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

constexpr const char* loadersHook = "_dl_debug_state";
constexpr char trapInstruction = '\xCC'; // x86's, which is one byte and so is replaced at a stroke

} // namespace

// A loader with SystemTap probes gets GDB's breakpoints on those instead. GDB then trusts its own list of
// libraries, so it must miss no event, and this finds no trap to take out.
Task<> LibraryEvents::unloaded(mi::ThreadId thread, std::function<bool()> needless) {
    constexpr int unloadsOfALoop = 4;
    if (++unloads_ % unloadsOfALoop != 0 || !needless()) {
        co_return;
    }
    const auto hook = program_.addressOfSymbol(loadersHook);
    if (!hook) {
        co_return;
    }
    const auto original = co_await gdb_.memory.read(thread, *hook, 1); // GDB shows what its trap has replaced
    const io::Fd memory(::open(fmt::format("/proc/{}/mem", pid_).c_str(), O_RDWR | O_CLOEXEC));
    const auto at = static_cast<off_t>(*hook);
    if (char present = 0; original && catchUps_ == 0 && needless() &&
                          ::pread(memory.get(), &present, 1, at) == 1 && present == trapInstruction) {
        hidden_ = ::pwrite(memory.get(), original->data(), 1, at) == 1 || hidden_;
    }
}

Task<> LibraryEvents::catchUp(mi::ThreadId thread) {
    if (!hidden_) {
        co_return;
    }
    ++catchUps_;
    program_.forget();
    // Only GDB knows whether its trap should be there now. It puts the trap into whatever it writes there.
    if (const auto hook = program_.addressOfSymbol(loadersHook)) {
        if (const auto original = co_await gdb_.memory.read(thread, *hook, 1)) {
            co_await gdb_.memory.write(thread, *hook, *original);
        }
    }
    const std::vector<std::string> all;
    co_await gdb_.processes.readLibraries(thread, all);
    hidden_ = false;
    --catchUps_;
}

} // namespace rankdbg::agent
