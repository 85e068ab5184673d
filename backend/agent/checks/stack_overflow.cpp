#include "agent/checks/stack_overflow.hpp"

#include "base/text.hpp"
#include "io/process_facts.hpp"
#include "values/objects.hpp"

#include <bit>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using symbols::Address;

struct LargeFrame {
    int level = 0;
    std::int64_t size = 0;
    std::string variable;
    std::int64_t variableSize = 0;
    bool fortran = false;
};

std::string exactly(std::int64_t bytes) {
    const auto rounded = formatBytes(bytes);
    return rounded.ends_with('B') ? fmt::format("{} bytes ({})", withCommas(bytes), rounded) : rounded;
}

// The stack that the outer frames are on. A large frame may have leapt past its guard page into other memory.
std::optional<io::Region> stackOfThread(const Inspection& at, int pid) {
    constexpr int farEnough = 24;
    const auto inside = at.number("$sp", std::min(at.stack.depth() - 1, farEnough));
    const auto regions = io::regionsOf(pid);
    const auto home =
        std::ranges::find_if(regions, [&](const io::Region& region) { return inside < region.to; });
    const bool known = home != regions.end() && home != regions.begin() && home->from <= inside &&
                       (home->name == "[stack]" ||
                        (std::prev(home)->rights.starts_with("---") && std::prev(home)->to == home->from));
    return known ? std::optional(*home) : std::nullopt;
}

void findLargestVariable(const Inspection& at, LargeFrame& frame) {
    const auto base = at.number("$sp", at.stack.gdbFrame(frame.level) + 1);
    const auto top = base - static_cast<Address>(frame.size);
    at.inFrame(frame.level, [&](values::Objects& objects, const std::string& /*statement*/) {
        const auto& activation = objects.scope().activation();
        frame.fortran = activation.scopes().back().isFortran();
        for (const auto& scope : activation.scopes()) {
            for (const auto& die : scope.children()) {
                (void)symbols::attempt([&] {
                    const auto value =
                        die.tag() == DW_TAG_variable && die.name().find('.') == std::string_view::npos
                            ? objects.valueOf({die, activation.image()})
                            : values::Value();
                    const auto size = value.count() * value.element.size;
                    // Code that probes the stack faults before the stack pointer has reached the variable.
                    if (value.address < base && value.address + static_cast<Address>(size) > top &&
                        size > frame.variableSize) {
                        frame.variable = die.name();
                        frame.variableSize = size;
                    }
                });
            }
        }
    });
    frame.size = std::max(frame.size, frame.variableSize);
}

LargeFrame largestFrame(const Inspection& at) {
    constexpr int mostFrames = 24;
    LargeFrame largest;
    const Stack& stack = at.stack;
    for (int level = 0; level < std::min<int>(mostFrames, static_cast<int>(stack.frames().size())); ++level) {
        if (const int frame = stack.gdbFrame(level); frame + 1 < stack.depth()) {
            const auto size =
                static_cast<std::int64_t>(at.number("$sp", frame + 1) - at.number("$sp", frame));
            const bool recurs =
                stack.cut() && stack.frames()[static_cast<std::size_t>(level)].kind != FrameKind::User;
            largest = size > largest.size && !recurs ? LargeFrame{level, size} : largest;
        }
    }
    (void)symbols::attempt([&] { findLargestVariable(at, largest); });
    return largest;
}

// In kB, as `ulimit -s` gives it.
std::string ulimitOf(const std::string& limit) {
    const auto soft = splitWord(limit).first;
    return soft == "unlimited" ? "unlimited"
                               : std::to_string(std::strtoull(limit.c_str(), nullptr, 10) / 1024);
}

std::string cureForMainThread(const std::string& limit, const std::string& shellStack) {
    const bool differs = !shellStack.empty() && ulimitOf(shellStack) != ulimitOf(limit);
    return fmt::format(
        "The rank's `ulimit -s` is {}{}. Put `ulimit -s unlimited` before the program{}", ulimitOf(limit),
        differs ? fmt::format(", but your shell's is {}: the scheduler or the launcher sets another",
                              ulimitOf(shellStack))
                : "",
        differs ? ", in a wrapper script on the node" : "");
}

std::string cureForOtherThread(const Stack& stack, int pid, std::int64_t needed) {
    const bool openMp = std::ranges::any_of(stack.unfolded(), [](const Frame& frame) {
        const auto library = frame.place.library.value_or("");
        return library.starts_with("libgomp") || library.starts_with("libomp") ||
               library.starts_with("libiomp");
    });
    const auto environment = io::environmentOf(pid);
    const auto set = environment.find("OMP_STACKSIZE");
    const auto megabytes = std::bit_ceil(static_cast<std::uint64_t>(needed) / 1'000'000 * 2 + 2);
    // The outer frames of a deep recursion are not read.
    return openMp || stack.cut()
               ? fmt::format("{}OMP_STACKSIZE is {}. Set OMP_STACKSIZE={}M",
                             openMp ? "" : "If it is a thread of OpenMP: ",
                             set != environment.end() ? set->second : "not set", megabytes)
               : fmt::format(
                     "Give the thread {} MiB with pthread_attr_setstacksize, or by a finite `ulimit -s`",
                     megabytes);
}

} // namespace

std::optional<std::string> explainStackOverflow(const Inspection& at, Address fault, int pid,
                                                const std::string& shellStack) {
    constexpr Address reach = 65536; // how far below the stack pointer code may probe
    const auto pointer = at.number("$sp");
    const auto home = fault + reach >= pointer ? stackOfThread(at, pid) : std::nullopt;
    if (!home || fault >= home->from || pointer >= home->from + reach) {
        return std::nullopt;
    }
    const bool isMain = home->name == "[stack]";
    const auto limit = io::limitsOf(pid)["stack size"];
    const auto room =
        isMain ? std::strtoll(limit.c_str(), nullptr, 10) : static_cast<std::int64_t>(home->to - home->from);
    const auto frame = largestFrame(at);
    const auto function = at.stack.placeAt(frame.level).function;
    const bool recursion =
        at.stack.cut() && std::ranges::count(at.stack.frames(), function,
                                             [](const Frame& one) { return one.place.function; }) > 1;
    auto text =
        fmt::format("The {} has overflowed{}. {} frame of {} takes {}{}. ",
                    isMain ? "stack" : "stack of this thread", room > 0 ? " its " + formatBytes(room) : "",
                    recursion ? "Each" : "The", function.value_or("??"), exactly(frame.size),
                    frame.variable.empty() ? ""
                                           : fmt::format(", of which `{}` takes {}", frame.variable,
                                                         withCommas(frame.variableSize)));
    if (recursion) {
        text += fmt::format("It recurs more than {} calls deep, so first see whether the recursion ends. ",
                            Stack::limit);
    }
    text += isMain ? cureForMainThread(limit, shellStack)
                   : cureForOtherThread(at.stack, pid,
                                        static_cast<std::int64_t>(home->to - std::min(pointer, fault)));
    const bool bulky = !frame.variable.empty() && frame.variableSize > room / 16;
    return text + (!bulky ? "."
                          : fmt::format(frame.fortran ? fmt::runtime(", or make `{}` allocatable.")
                                                      : fmt::runtime(", or put `{}` on the heap."),
                                        frame.variable));
}

} // namespace rankdbg::agent
