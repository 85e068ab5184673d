#include "agent/control/signal_handlers.hpp"

#include "base/signal_names.hpp"
#include "io/files.hpp"
#include "rank_abi/handshake.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool isInMask(const std::string& status, std::string_view field, int signal) {
    const auto at = status.find(field);
    return signal > 0 && at != std::string::npos &&
           ((std::strtoull(&status[at + field.size()], nullptr, 16) >> (signal - 1)) & 1U) != 0;
}

} // namespace

bool isCaught(int pid, int signal) {
    return isInMask(io::readFile(fmt::format("/proc/{}/status", pid)).value_or(""), "SigCgt:", signal);
}

Task<SignalHandlers::Owner> SignalHandlers::ownerOf(mi::Halt halt) {
    const int signal = signalNumber(halt.signal.value_or("")).value_or(0);
    const auto status = io::readFile(fmt::format("/proc/{}/status", pid_)).value_or("");
    // A fault cannot be ignored: the kernel has put the default action back by now.
    if (isInMask(status, "SigIgn:", signal)) {
        co_return Owner::Program;
    }
    if (!isInMask(status, "SigCgt:", signal)) {
        co_return Owner::Nobody;
    }
    const bool fault = signal != SIGPIPE && signal != SIGXCPU && signal != SIGXFSZ && signal != SIGINT;
    if (!fault) { // a run time that handles one of these may well go on
        co_return Owner::Program;
    }
    const mi::Context innermost{halt.thread};
    const auto entry = fmt::format("((unsigned long *) &{})[{}]", handshake::handlersSymbol, signal);
    const auto said = co_await gdb_.expressions.evaluate(innermost, entry, mi::Language::C);
    const mi::Address handler = std::strtoull(said.value_or("").c_str(), nullptr, 10);
    if (handler <= 1) {
        co_return Owner::Unknown;
    }
    co_return isRunTime(libraries_.at(handler).value_or("")) ? Owner::Nobody : Owner::Program;
}

Task<> SignalHandlers::notePassed(mi::Halt halt) {
    const auto name = halt.signal.value_or("");
    passed_[halt.at.address] = name;
    // Only these come again if the handler returns and has mended nothing.
    if (name != "SIGSEGV" && name != "SIGBUS" && name != "SIGFPE" && name != "SIGILL") {
        co_return;
    }
    const mi::Context innermost{halt.thread};
    const auto address = co_await gdb_.expressions.evaluate(
        innermost, "(unsigned long) $_siginfo._sifields._sigfault.si_addr", mi::Language::C);
    const mpi::Site site = halt.at.address + 1; // like a return address, it lies past the instruction's start
    const bool sameAddress = std::exchange(faultAddress_, address.value_or("")) == address.value_or("?");
    fault_ = {.site = site, .times = sameAddress && site == fault_.site ? fault_.times + 1 : 1};
    name.copy(fault_.signal.data(), fault_.signal.size() - 1);
}

std::optional<SignalHandlers::Unfinished> SignalHandlers::unfinished(const Stack& stack) const {
    const auto& points = stack.points();
    for (auto frame = points.size(); frame-- > 1;) {
        const auto found = passed_.find(points[frame].address);
        if (found != passed_.end() && points[frame - 1].place.function == "<signal handler called>") {
            return Unfinished{found->second, static_cast<int>(frame)};
        }
    }
    return std::nullopt;
}

} // namespace rankdbg::agent
