#include "agent/control/crashes.hpp"

#include "agent/control/main_return.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/text.hpp"
#include "rank_abi/check_records.hpp"

#include <array>
#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

struct HookSpec {
    CrashHook hook;
    const char* function;
    bool always; // otherwise only if the rank has the function
};
constexpr std::array hooks = {
    HookSpec{CrashHook::Exit, "exit", true},
    HookSpec{CrashHook::QuickExit, "_exit", true},
    HookSpec{CrashHook::Finalize, "PMPI_Finalize", true},
    HookSpec{CrashHook::MpiAbort, "PMPI_Abort", true},
    HookSpec{CrashHook::OpenMpiError, "ompi_mpi_abort", false},
    HookSpec{CrashHook::MpichError, "MPIR_Err_return_comm", false},
    HookSpec{CrashHook::Sanitizer, "__sanitizer_report_error_summary", false},
    HookSpec{CrashHook::Ubsan, "__ubsan_on_report", false},
    HookSpec{CrashHook::PythonException, "PyErr_Display", false},
    HookSpec{CrashHook::Check, check::trapSymbol, true},
};

// Whether a frame inside the user's innermost call has a function or library whose name starts so.
bool passesThrough(const Stack& stack, std::string_view start) {
    const auto end = stack.unfolded().begin() + (blamedLevel(stack) ? stack.gdbFrame(*blamedLevel(stack))
                                                                    : std::ssize(stack.unfolded()));
    return std::any_of(stack.unfolded().begin(), end, [&](const Frame& frame) {
        return frame.place.function.value_or("").starts_with(start) ||
               frame.place.library.value_or("").starts_with(start);
    });
}

// The `assert` of glibc 2.41 leaves one nameless frame below `abort`. Its other reasons to abort leave more.
bool isNamelessAssert(const Stack& stack) {
    const auto& frames = stack.unfolded();
    const auto inLibc = [](const Frame& frame) {
        return frame.place.library.value_or("").starts_with("libc.");
    };
    const auto abort =
        std::ranges::find_if(frames, [](const Frame& frame) { return frame.place.function == "abort"; });
    return frames.end() - abort > 2 && inLibc(abort[1]) && abort[1].place.function.value_or("??") == "??" &&
           !inLibc(abort[2]);
}

Stop abortFor(const char* cause) {
    return {.reason = StopReason::Abort, .cause = cause};
}

} // namespace

std::string argumentRegister(int number) {
#if defined(__x86_64__)
    return number == 1 ? "$rdi" : "$rsi";
#elif defined(__aarch64__)
    return fmt::format("$x{}", number - 1);
#elif defined(__riscv)
    return fmt::format("$a{}", number - 1);
#else
    return fmt::format("$r{}", number + 2); // POWER
#endif
}

Task<std::optional<std::string>> describeThrow(mi::Gdb& gdb, mi::ThreadId thread) {
    constexpr std::string_view lead = "<typeinfo for ";
    const mi::Context innermost{thread};
    const auto type =
        (co_await gdb.expressions.evaluate(innermost, "(void*)" + argumentRegister(2), mi::Language::C))
            .value_or("");
    const auto at = type.find(lead);
    if (at == std::string::npos) {
        co_return std::nullopt;
    }
    const auto name = type.substr(at + lead.size());
    co_return "It throws " + name.substr(0, std::min(name.find('@'), name.size() - 1)) + '.';
}

std::optional<int> blamedLevel(const Stack& stack, int first) {
    for (int level = 0; const Frame& frame : stack.frames()) {
        if (stack.gdbFrame(level) >= first && frame.kind == FrameKind::User && frame.place.line &&
            !isLibraryHeader(frame.place.path.value_or(""))) {
            return level;
        }
        ++level;
    }
    return stack.userLevel();
}

Stop requestedStop(const mi::Halt& halt) {
    return {.reason = StopReason::Signal, .signal = halt.signal, .requested = true};
}

Stop signalStop(const std::string& signal, const Stack& stack) {
    Stop stop{.reason = StopReason::Signal, .signal = signal};
    if (signal != "SIGABRT") {
        return stop;
    }
    if (passesThrough(stack, "std::terminate") || passesThrough(stack, "__cxa_throw") ||
        passesThrough(stack, "__gxx_personality")) {
        return abortFor("exception");
    }
    if (passesThrough(stack, "__assert") || passesThrough(stack, "std::__glibcxx_assert") ||
        isNamelessAssert(stack)) {
        stop.cause = "assert";
    } else if (passesThrough(stack, "abort")) {
        stop.cause = "abort";
    }
    return stop;
}

Task<> Crashes::arm(mi::ThreadId thread) {
    for (const auto& [hook, function, always] : hooks) {
        bool wanted = parts_.breakpoints.spec(hook) == nullptr &&
                      (hook != CrashHook::Check || parts_.libraries.hasChecks());
        if (wanted && !always) {
            wanted = co_await parts_.gdb.symbols.hasSymbol(thread, function);
        }
        if (wanted) {
            const Breakpoints::Spec spec{.location = std::string("-qualified ") + function,
                                         .ranks = RankSet::firstN(RankSet::maxRanks)};
            const BreakpointOwner owner = hook;
            co_await parts_.breakpoints.set(owner, spec);
        }
    }
}

Task<Stack> Crashes::stackOf(mi::ThreadId thread) {
    const auto points = co_await unwind(parts_.gdb, parts_.libraries, thread);
    co_return Stack(points.value_or(std::vector<mi::CodePoint>()), parts_.libraries, false);
}

Task<std::optional<int>> Crashes::integer(mi::ThreadId thread, std::string expression) {
    const mi::Context innermost{thread};
    co_return parseInt(
        (co_await parts_.gdb.expressions.evaluate(innermost, "(int)" + expression, mi::Language::C))
            .value_or(""));
}

Task<std::optional<Stop>> Crashes::classifyBreakpoint(CrashHook hook, mi::Halt halt) {
    const auto thread = halt.thread;

    std::optional<Stop> stop;
    // In a Fortran frame GDB ignores case, and also breaks at the binding pmpi_abort, which calls the C one.
    if (doomed_ ||
        (hook == CrashHook::MpiAbort && !halt.at.place.function.value_or("").ends_with("MPI_Abort"))) {
        co_return stop;
    }
    if (hook == CrashHook::Exit || hook == CrashHook::QuickExit) {
        stop = co_await classifyExit(thread);
    } else if (hook == CrashHook::Finalize) {
        finalized_ = true;
    } else if (hook == CrashHook::MpiAbort) {
        stop = abortFor("MPI_Abort");
        stop->code = co_await integer(thread, argumentRegister(2));
    } else if (hook == CrashHook::OpenMpiError) {
        stop = abortFor("mpi-error");
    } else if (hook == CrashHook::MpichError) {
        co_await watchFlushes(true);
    } else if (hook == CrashHook::Flush) {
        stop = co_await classifyFlush(thread);
    } else if (hook == CrashHook::PythonException) {
        stop = co_await classifyPythonException(thread);
    } else {
        stop = abortFor("sanitizer");
    }
    doomed_ = stop && stop->cause != "sanitizer"; // some sanitizers let the program go on
    if (stop) {
        stop = co_await blameUnfinishedHandler(thread, *stop);
    }
    co_return stop;
}

// A handler that ends the rank only passes on the signal that it got.
Task<Stop> Crashes::blameUnfinishedHandler(mi::ThreadId thread, Stop stop) {
    if (const auto handler = handlers_.unfinished(co_await stackOf(thread))) {
        const auto how = stop.cause == "MPI_Abort" || stop.cause == "abort" ? "called " + *stop.cause
                         : stop.code   ? fmt::format("exited with code {}", *stop.code)
                         : stop.signal ? "ended with " + *stop.signal
                                       : "failed";
        stop = {.reason = StopReason::Signal,
                .signal = handler->signal,
                .note = fmt::format("The program's handler did not return: it {}.", how)};
    }
    co_return stop;
}

std::optional<int> Crashes::levelOfFailure(const Stack& stack) const {
    const auto handler = handlers_.unfinished(stack);
    return blamedLevel(stack, handler ? handler->frame : 0);
}

std::optional<std::string> Crashes::describeHandler(const Stack& stack) const {
    const auto handler = handlers_.unfinished(stack);
    return handler ? std::optional("This runs in the program's handler for " + handler->signal + '.')
                   : std::nullopt;
}

// Python's default hook for exceptions calls PyErr_Display, with the exception as the second argument.
Task<std::optional<Stop>> Crashes::classifyPythonException(mi::ThreadId thread) {
    const mi::Context innermost{thread};
    const auto address = co_await parts_.gdb.expressions.evaluate(
        innermost, "(unsigned long)" + argumentRegister(2), mi::Language::C);
    const auto said = co_await parts_.python.noteIfUncaught(
        thread, std::strtoull(address.value_or("").c_str(), nullptr, 10));
    auto stop = abortFor("exception");
    stop.note = said;
    co_return said ? std::optional(stop) : std::nullopt;
}

Task<std::optional<Stop>> Crashes::classifyExit(mi::ThreadId thread) {
    const auto status = co_await integer(thread, argumentRegister(1));
    const int code = status.value_or(0) & 0xFF;
    if (code == 0 && (finalized_ || cleanExitAt_)) {
        co_return std::nullopt;
    }
    const auto stack = co_await stackOf(thread);
    if (code == 0) { // no failure yet: an exit handler may still call MPI_Finalize
        const auto level = blamedLevel(stack);
        cleanExitAt_ = level && stack.placeAt(*level).line ? stack.placeAt(*level) : Place();
        co_return std::nullopt;
    }
    auto stop = abortFor("exit");
    stop.code = code;
    if (passesThrough(stack, "_gfortran_error_stop")) {
        stop.cause = "error-stop";
    } else if ((passesThrough(stack, "libgfortran") || passesThrough(stack, "_gfortran_")) &&
               !passesThrough(stack, "_gfortran_stop") && !passesThrough(stack, "_gfortran_exit")) {
        stop.cause = "runtime-error";
    } else if (finalized_) {
        co_return std::nullopt;
    } else if (!blamedLevel(stack)) {
        placeReturnFromMain(parts_.program, stop);
    }
    co_return stop;
}

// MPICH exports one function that every error passes, fatal or not, and none on the way from there to the
// launcher. But only a fatal error flushes a message before that function returns.
Task<> Crashes::watchFlushes(bool on) {
    const BreakpointOwner owner = CrashHook::Flush;
    Breakpoints::Spec spec{.location = "-qualified fflush"};
    if (const auto* known = parts_.breakpoints.spec(owner)) {
        spec = *known;
    }
    spec.ranks = on ? spec.ranks | RankSet(rank_) : spec.ranks - RankSet(rank_);
    co_await parts_.breakpoints.set(owner, spec);
}

Task<std::optional<Stop>> Crashes::classifyFlush(mi::ThreadId thread) {
    if (const auto stack = co_await stackOf(thread); passesThrough(stack, "MPIR_Err_return")) {
        co_return abortFor("mpi-error");
    }
    co_await watchFlushes(false);
    co_return std::nullopt;
}

Task<std::optional<Stop>> Crashes::classifySignal(mi::Halt halt) {
    const auto signal = halt.signal.value_or("");
    const auto owner = co_await handlers_.ownerOf(halt);
    const auto wish = parts_.gdb.settings.wishFor(signal);
    if (owner == SignalHandlers::Owner::Program || wish.stop == false) {
        co_await handlers_.notePassed(halt);
        if (mi::Settings::isGdbsOwn(signal) && wish.pass) {
            parts_.threads.deliverAtNextMove(halt.thread, signal);
        }
        co_return halt.signalRequested || wish.stop == true ? std::optional(requestedStop(halt))
                                                            : std::nullopt;
    }
    if (doomed_ && signal == "SIGABRT") {
        co_return std::nullopt;
    }
    const auto stack = co_await stackOf(halt.thread);
    // Open MPI and gfortran handle a fatal signal by printing a backtrace and raising it again.
    const auto last = std::exchange(lastSignal_, halt);
    if (last && last->signal == halt.signal &&
        (last->at.address == halt.at.address || passesThrough(stack, "<signal handler"))) {
        co_return std::nullopt;
    }
    auto stop = signalStop(signal, stack);
    stop.note = co_await explainSignal(halt.thread, signal);
    if (owner == SignalHandlers::Owner::Unknown && signal != "SIGABRT") {
        stop.note = fmt::format("{}If the program handles this signal itself, use `handle {} nostop pass`.",
                                stop.note ? *stop.note + ' ' : "", signal);
    }
    co_return co_await blameUnfinishedHandler(halt.thread, stop);
}

// Without the address, which differs between ranks that fail alike.
Task<std::optional<std::string>> Crashes::explainSignal(mi::ThreadId thread, std::string signal) {
    const auto code = co_await integer(thread, "$_siginfo.si_code");
    if (signal == "SIGFPE") {
        const std::map<int, const char*> faults = {{FPE_INTDIV, "Integer division by zero."},
                                                   {FPE_FLTDIV, "Floating-point division by zero."},
                                                   {FPE_FLTOVF, "Floating-point overflow."},
                                                   {FPE_FLTUND, "Floating-point underflow."},
                                                   {FPE_FLTINV, "Invalid floating-point operation."}};
        co_return faults.contains(code.value_or(0)) ? std::optional<std::string>(faults.at(*code))
                                                    : std::nullopt;
    }
    if (signal == "SIGSEGV" && code == SEGV_MAPERR) {
        const auto low =
            co_await integer(thread, "((unsigned long)$_siginfo._sifields._sigfault.si_addr < 4096)");
        co_return low == 1 ? std::optional<std::string>("It used a null pointer.") : std::nullopt;
    }
    co_return std::nullopt;
}

} // namespace rankdbg::agent
