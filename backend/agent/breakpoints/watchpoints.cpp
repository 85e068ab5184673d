#include "agent/traps.hpp"

#include "agent/evaluation/fortran_frame.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool catches(std::string_view names, const mi::Halt& halt) {
    // Numbers and groups such as g:file are GDB's to match.
    return names.empty() || std::ranges::any_of(split(names, ' '), [&](std::string_view name) {
               return name == halt.syscall || parseInt(name) || name.find(':') != std::string_view::npos;
           });
}

std::optional<mi::Address> addressIn(const Result<std::string>& value) {
    const auto at = value.value_or("").find("0x");
    return at == std::string::npos ? std::nullopt
                                   : std::optional(std::strtoull(value->c_str() + at, nullptr, 16));
}

[[noreturn]] void notInMemory() {
    symbols::invalid("Only a variable in memory can be watched. For a test, write `watch x if x > 1`.");
}

void requireSmall(bool contiguous, long double size) {
    constexpr int mostBytes = 32; // four debug registers
    if (!contiguous || size > mostBytes) {
        symbols::invalid("It is too large for the processor to watch. Watch one element or component.");
    }
}

// Each gives a pointer to the watched memory, as an expression for GDB.
std::string cTarget(Frames& frames, const std::string& expression) {
    const auto text = frames.forGdb(expression);
    const auto size = frames.c.probe("sizeof(" + text + ')');
    if (!size) {
        symbols::invalid(size.error().message);
    }
    requireSmall(true, parseNumber(*size).value_or(0));
    return "&(" + text + ')';
}

std::string fortranTarget(Frames& frames, const std::string& expression,
                          std::function<std::string(Frames&)>& show) {
    auto value = frames.fortran->value(expression);
    const auto size = value.count() * value.element.size;
    if (!value.variable || value.memory != frames.memory || size == 0) {
        notInMemory();
    }
    requireSmall(value.isContiguous(), static_cast<long double>(size));
    show = [value](Frames& later) {
        auto now = value;
        now.memory = later.memory;
        return later.fortran == nullptr ? "?"
                                        : later.fortran->answer([&] { return now; }).value.value_or("?");
    };
    return fmt::format("(unsigned char (*)[{}]) {:#x}", size, value.address);
}

} // namespace

Task<Result<>> Traps::set(Breakpoints::Spec spec, mi::ThreadId thread, Result<Evaluation> frame) {
    if (!spec.ranks.contains(rank_)) {
        remove(spec.id);
        co_return Result<>();
    }
    Trap trap = has(spec.id) ? traps_[spec.id] : Trap();
    trap.spec = spec;
    Result<> done;
    if (!has(spec.id) && spec.kind == BreakpointKind::Watchpoint) {
        if (!frame) {
            co_return fail(frame.error());
        }
        done = co_await aim(trap, *frame);
    }
    if (done) {
        done = co_await insert(trap, thread);
    }
    if (done) {
        traps_[spec.id] = trap;
    }
    co_return done;
}

// GDB is given a pointer: its own `watch -l` fails on Fortran's types.
Task<Result<>> Traps::aim(Trap& trap, Evaluation how) {
    trap.pointer = fmt::format("$rankdbg_watch_{}_{}", rank_.value, trap.spec.id.value);
    trap.aimedIn = {how.context, how.at, how.innermost};
    const std::function<mi::Address(Frames&)> point = [&](Frames& frames) {
        const auto target = frames.fortran != nullptr ? fortranTarget(frames, trap.spec.location, trap.show)
                                                      : cTarget(frames, trap.spec.location);
        const auto address = addressIn(
            waitFor(gdb_.evaluate(how.context, trap.pointer + " = " + target,
                                  frames.fortran != nullptr ? mi::Language::C : mi::Language::OfFrame)));
        if (!address) {
            notInMemory();
        }
        return *address;
    };
    const auto address = co_await evaluator_.inFrame(how, point);
    if (!address) {
        co_return fail(address.error());
    }
    trap.home = co_await homeOf(*address, how.context);
    co_return Result<>();
}

Task<std::string> Traps::valueOf(Trap trap, mi::ThreadId thread) {
    trap.aimedIn.context = {thread};
    auto reading = trap.show ? evaluator_.inFrame(trap.aimedIn, trap.show)
                             : gdb_.evaluate(trap.aimedIn.context, '*' + trap.pointer);
    co_return (co_await reading).value_or("?");
}

// Anew each time: GDB would enable an old one in whichever process it has selected.
Task<Result<>> Traps::insert(Trap& trap, mi::ThreadId thread) {
    if (const auto old = std::exchange(trap.number, std::nullopt)) {
        gdb_.deleteBreakpoint(*old);
    }
    if (!trap.spec.enabled) {
        co_return Result<>();
    }
    const bool watches = trap.spec.kind == BreakpointKind::Watchpoint;
    if (watches) {
        trap.value = co_await valueOf(trap, thread);
    }
    auto inserting = watches ? gdb_.watchTarget(thread, trap.pointer, trap.spec.access)
                             : gdb_.catchSyscalls(thread, trap.spec.location);
    co_return (co_await inserting).map([&](mi::BreakpointNumber number) { trap.number = number; });
}

Task<std::optional<Traps::Home>> Traps::frameAt(mi::ThreadId thread, int depth) {
    const int level = (co_await gdb_.stackDepth(thread)).value_or(0) - depth;
    if (level < 0) {
        co_return std::nullopt;
    }
    const auto points = co_await gdb_.stack(thread, level + 1);
    co_return points && !points->empty() ? std::optional(Home{thread, depth, points->back().place.function})
                                         : std::nullopt;
}

Task<std::optional<Traps::Home>> Traps::homeOf(mi::Address address, mi::Context context) {
    constexpr mi::Address redZone = 512; // a leaf function keeps its locals below the stack pointer
    const mi::Context caller{context.thread, context.frame + 1};
    const auto low = addressIn(co_await gdb_.evaluate(context, "$sp", mi::Language::C));
    const auto high = addressIn(co_await gdb_.evaluate(caller, "$sp", mi::Language::C));
    if (!low || !high || address + redZone < *low || address >= *high) {
        co_return std::nullopt;
    }
    const int depth = (co_await gdb_.stackDepth(context.thread)).value_or(0) - context.frame;
    co_return co_await frameAt(context.thread, depth);
}

void Traps::remove(BreakpointId id) {
    if (const auto trap = traps_.extract(id); trap && trap.mapped().number) {
        gdb_.deleteBreakpoint(*trap.mapped().number);
    }
}

Task<std::optional<Traps::Sprung>> Traps::judge(mi::Halt halt) {
    const auto found = std::ranges::find_if(traps_, [&](const auto& entry) {
        const Trap& trap = entry.second;
        // GDB may name another rank's catchpoint for the same call.
        return halt.syscall ? trap.spec.kind == BreakpointKind::Syscall && trap.spec.enabled &&
                                  catches(trap.spec.location, halt)
                            : trap.number && trap.number == halt.watchpoint;
    });
    if (found == traps_.end()) {
        co_return std::nullopt;
    }
    const auto trap = found->second;
    if (halt.syscall) {
        co_return Sprung{trap.spec.id, "It makes the system call " + *halt.syscall + '.'};
    }
    if (trap.home) {
        const auto now = co_await frameAt(trap.home->thread, trap.home->depth);
        // The home of another thread that runs cannot be looked at, and is taken to be there.
        if (now ? now->function != trap.home->function : halt.thread == trap.home->thread) {
            remove(trap.spec.id);
            co_return Sprung{trap.spec.id,
                             trap.spec.location + " is watched no more: its function has returned.", true};
        }
    }
    const auto value = co_await valueOf(trap, halt.thread);
    if (traps_.contains(trap.spec.id)) {
        traps_[trap.spec.id].value = value;
    }
    if (trap.spec.access == Access::Read || (trap.spec.access && value == trap.value)) {
        co_return Sprung{trap.spec.id,
                         fmt::format("{} was {}. Its value is {}.", trap.spec.location,
                                     trap.spec.access == Access::Read ? "read" : "accessed", value)};
    }
    co_return Sprung{trap.spec.id,
                     fmt::format("{} changed from {} to {}.", trap.spec.location, trap.value, value)};
}

Task<> Traps::restore(mi::ThreadId thread) {
    for (auto& [id, trap] : std::map(traps_)) {
        co_await insert(trap, thread);
        traps_[id] = trap;
    }
}

} // namespace rankdbg::agent
