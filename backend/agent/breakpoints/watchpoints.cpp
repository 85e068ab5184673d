#include "agent/breakpoints/watchpoints.hpp"

#include "agent/evaluation/fortran_frame.hpp"
#include "base/text.hpp"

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
    const auto text = frames.c.located(frames.forGdb(expression));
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
        return later.fortran == nullptr
                   ? "?"
                   : later.fortran->answer([&] { return now; }).value_or(ValueText{"?"}).value;
    };
    return fmt::format("(unsigned char (*)[{}]) {:#x}", size, value.address);
}

} // namespace

Task<Result<>> Watchpoints::set(BreakpointId id, Breakpoints::Spec spec, mi::ThreadId thread,
                                Result<Evaluation> frame) {
    if (!spec.ranks.contains(rank_)) {
        remove(id);
        co_return Result<>();
    }
    Entry entry = has(id) ? watchpoints_[id] : Entry();
    entry.id = id;
    entry.spec = spec;
    Result<> done;
    if (!has(id) && spec.kind == BreakpointKind::Watchpoint) {
        if (!frame) {
            co_return fail(frame.error());
        }
        done = co_await aim(entry, *frame);
    }
    if (done) {
        done = co_await insert(entry, thread);
    }
    if (done) {
        watchpoints_[id] = entry;
    }
    co_return done;
}

// GDB is given a pointer: its own `watch -l` fails on Fortran's types.
Task<Result<>> Watchpoints::aim(Entry& entry, Evaluation how) {
    entry.pointer = fmt::format("$rankdbg_watch_{}_{}", rank_.value, entry.id.value);
    entry.aimedIn = {how.context, how.at, how.innermost};
    const std::function<mi::Address(Frames&)> point = [&](Frames& frames) {
        const auto target = frames.fortran != nullptr ? fortranTarget(frames, entry.spec.location, entry.show)
                                                      : cTarget(frames, entry.spec.location);
        const auto address = addressIn(waitFor(
            gdb_.expressions.evaluate(how.context, entry.pointer + " = " + target,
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
    entry.home = co_await homeOf(*address, how.context);
    co_return Result<>();
}

Task<std::string> Watchpoints::valueOf(Entry entry, mi::ThreadId thread) {
    entry.aimedIn.context = {thread};
    auto reading = entry.show ? evaluator_.inFrame(entry.aimedIn, entry.show)
                              : gdb_.expressions.evaluate(entry.aimedIn.context, '*' + entry.pointer);
    co_return (co_await reading).value_or("?");
}

// Anew each time: GDB would enable an old one in whichever process it has selected.
Task<Result<>> Watchpoints::insert(Entry& entry, mi::ThreadId thread) {
    if (const auto old = std::exchange(entry.number, std::nullopt)) {
        gdb_.breakpoints.remove(*old);
    }
    if (!entry.spec.enabled) {
        co_return Result<>();
    }
    const bool watches = entry.spec.kind == BreakpointKind::Watchpoint;
    if (watches) {
        entry.value = co_await valueOf(entry, thread);
    }
    auto inserting = watches ? gdb_.breakpoints.watchTarget(thread, entry.pointer, entry.spec.access)
                             : gdb_.breakpoints.catchSyscalls(thread, entry.spec.location);
    co_return (co_await inserting).map([&](mi::BreakpointNumber number) { entry.number = number; });
}

Task<std::optional<Watchpoints::Home>> Watchpoints::frameAt(mi::ThreadId thread, int depth) {
    const int level = (co_await gdb_.frames.stackDepth(thread)).value_or(0) - depth;
    if (level < 0) {
        co_return std::nullopt;
    }
    const auto points = co_await gdb_.frames.stack(thread, level + 1);
    co_return points && !points->empty() ? std::optional(Home{thread, depth, points->back().place.function})
                                         : std::nullopt;
}

Task<std::optional<Watchpoints::Home>> Watchpoints::homeOf(mi::Address address, mi::Context context) {
    constexpr mi::Address redZone = 512; // a leaf function keeps its locals below the stack pointer
    const mi::Context caller{context.thread, context.frame + 1};
    const auto low = addressIn(co_await gdb_.expressions.evaluate(context, "$sp", mi::Language::C));
    const auto high = addressIn(co_await gdb_.expressions.evaluate(caller, "$sp", mi::Language::C));
    if (!low || !high || address + redZone < *low || address >= *high) {
        co_return std::nullopt;
    }
    const int depth = (co_await gdb_.frames.stackDepth(context.thread)).value_or(0) - context.frame;
    co_return co_await frameAt(context.thread, depth);
}

void Watchpoints::remove(BreakpointId id) {
    if (const auto entry = watchpoints_.extract(id); entry && entry.mapped().number) {
        gdb_.breakpoints.remove(*entry.mapped().number);
    }
}

Task<std::optional<Watchpoints::Trigger>> Watchpoints::classify(mi::Halt halt) {
    const auto found = std::ranges::find_if(watchpoints_, [&](const auto& pair) {
        const Entry& entry = pair.second;
        // GDB may name another rank's catchpoint for the same call.
        return halt.syscall ? entry.spec.kind == BreakpointKind::Syscall && entry.spec.enabled &&
                                  catches(entry.spec.location, halt)
                            : entry.number && entry.number == halt.watchpoint;
    });
    if (found == watchpoints_.end()) {
        co_return std::nullopt;
    }
    const auto entry = found->second;
    if (halt.syscall) {
        co_return Trigger{entry.id, "It makes the system call " + *halt.syscall + '.'};
    }
    if (entry.home) {
        const auto now = co_await frameAt(entry.home->thread, entry.home->depth);
        // The home of another thread that runs cannot be looked at, and is taken to be there.
        if (now ? now->function != entry.home->function : halt.thread == entry.home->thread) {
            remove(entry.id);
            co_return Trigger{entry.id,
                              entry.spec.location + " is watched no more: its function has returned.", true};
        }
    }
    const auto value = co_await valueOf(entry, halt.thread);
    if (watchpoints_.contains(entry.id)) {
        watchpoints_[entry.id].value = value;
    }
    if (entry.spec.access == Access::Read || (entry.spec.access && value == entry.value)) {
        co_return Trigger{entry.id,
                          fmt::format("{} was {}. Its value is {}.", entry.spec.location,
                                      entry.spec.access == Access::Read ? "read" : "accessed", value)};
    }
    co_return Trigger{entry.id,
                      fmt::format("{} changed from {} to {}.", entry.spec.location, entry.value, value)};
}

Task<> Watchpoints::restore(mi::ThreadId thread) {
    for (auto& [id, entry] : std::map(watchpoints_)) {
        co_await insert(entry, thread);
        watchpoints_[id] = entry;
    }
}

} // namespace rankdbg::agent
