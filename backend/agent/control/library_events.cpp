#include "agent/control/library_events.hpp"

#include "io/process_memory.hpp"

namespace rankdbg::agent {
namespace {

constexpr const char* loadersHook = "_dl_debug_state";
constexpr std::string_view trapInstruction =
    "\xCC"; // x86's, which is one byte and so is replaced at a stroke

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
    if (original && catchUps_ == 0 && needless() && io::readProcess(pid_, *hook, 1) == trapInstruction) {
        hidden_ = io::writeProcess(pid_, *hook, *original) || hidden_;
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
