#include "agent/checks/rank_checks.hpp"

#include "agent/checks/buffer_check.hpp"
#include "agent/checks/leak_search.hpp"
#include "agent/checks/stack_overflow.hpp"
#include "agent/control/debugged_rank.hpp"
#include "agent/evaluation/rank_memory.hpp"
#include "agent/mpi/site_places.hpp"
#include "base/text.hpp"

namespace rankdbg::agent {
namespace {

// The program may have scribbled on the record.
template <std::size_t Size>
std::string textIn(const std::array<char, Size>& text) {
    return {text.data(), ::strnlen(text.data(), Size)};
}

} // namespace

std::shared_ptr<symbols::Memory> RankChecks::memory(mi::ThreadId thread) const {
    return std::make_shared<RankMemory>(RankMemory::Source{loop_, rank_.gdb(), thread, rank_.pid()},
                                        [] { return true; });
}

Task<Result<check::Record>> RankChecks::readRecord(mi::ThreadId thread) {
    return onFiber<check::Record>([this, thread] {
        const auto address = obtain(rank_.gdb().expressions.evaluate(
            {thread}, "(unsigned long)" + argumentRegister(1), mi::Language::C));
        return memory(thread)->load<check::Record>(std::strtoull(address.c_str(), nullptr, 0));
    });
}

template <class T>
Task<std::optional<T>> RankChecks::inspect(mi::ThreadId thread,
                                           std::function<std::optional<T>(const Inspection&)> work) {
    const Result<std::shared_ptr<const Stack>> read = co_await rank_.stacks().read(thread);
    const auto stack =
        read.value_or(std::make_shared<Stack>(std::vector<mi::CodePoint>(), rank_.libraries(), false));
    const Inspection at{
        {rank_.gdb(), rank_.libraries(), rank_.threads()}, rank_.program(), memory(thread), thread, *stack};
    const std::function<std::optional<T>()> bound = [&] { return work(at); };
    const Result<std::optional<T>> result = co_await onFiber(bound);
    co_return result.value_or(std::nullopt);
}

bool RankChecks::isSuppressed(const event::Finding& finding) const {
    return std::ranges::any_of(suppressions_, [&](const Suppression& line) { return line.covers(finding); });
}

void RankChecks::noteLimit(std::string text) {
    reporter_.found({.severity = Severity::Info, .ranks = RankSet(rank_.rank()), .text = std::move(text)});
}

// At the user's innermost line.
event::Finding RankChecks::placed(event::Finding finding, const Stack& stack) {
    const int caller = stack.frames().size() > 1 && stack.gdbFrame(0) == 0 &&
                               rank_.libraries().isWrapper(stack.pointAt(0).address)
                           ? 1
                           : 0;
    const int level = blamedLevel(stack).value_or(caller);
    finding.ranks = RankSet(rank_.rank());
    finding.place = stack.placeAt(level);
    if (!finding.place.line && !finding.place.library) { // a stripped program has only its own name
        finding.place = waitFor(placeOfSite(rank_, stack.pointAt(level).address));
    }
    return finding;
}

event::Finding RankChecks::findingOf(const check::Record& record, const Inspection& at) {
    const auto placeOf = [&](std::uint64_t site, std::uint64_t callers) {
        return callers != 0 ? heap_.placeOfCallers(*at.memory, callers) : waitFor(placeOfSite(rank_, site));
    };
    const auto name =
        record.block != 0
            ? symbols::attempt([&] { return at.nameOfBlock(record.block); }).value_or(std::nullopt)
            : std::nullopt;
    event::Finding finding{
        .kind = check::nameOfKind(record.kind),
        .severity = record.error ? Severity::Error : Severity::Warning,
        .ranks = RankSet(rank_.rank()),
        .text = replaced(textIn(record.text), "{of}", name ? " of `" + *name + '`' : " of a block"),
        .place = placeOf(record.site, record.callers)};
    for (const auto& other : record.related) {
        if (other.role.front() != '\0' && other.rank < RankSet::maxRanks) { // a rank learns its number late
            finding.related.push_back({textIn(other.role),
                                       RankSet(other.rank < 0 ? rank_.rank() : Rank{other.rank}),
                                       placeOf(other.site, other.callers)});
        }
    }
    return record.site == 0 ? placed(finding, at.stack) : finding;
}

Task<> RankChecks::reportLeaks(mi::ThreadId thread, bool exiting) {
    const std::function<std::optional<HeapUse>(const Inspection&)> work =
        [&](const Inspection& at) -> std::optional<HeapUse> {
        const auto outermost = at.stack.pointAt(static_cast<int>(at.stack.frames().size()) - 1);
        leaksReported_ = exiting || (at.program.isFortranAt(outermost.address) &&
                                     symbols::attempt([&] { return heap_.state(*at.memory); }));
        return leaksReported_ ? findLeaks(heap_, *at.memory, rank_.pid(), {rootsAtEnd(at)}) : HeapUse();
    };
    if (leaksReported_) {
        co_return;
    }
    const auto leaks = co_await inspect(thread, work);
    if (!leaks) {
        noteLimit("The search for leaks at the end of the run has failed.");
        co_return;
    }
    for (const auto& line : leaks->lines) {
        if (const auto finding = leakAt(line, RankSet(rank_.rank())); !isSuppressed(finding)) {
            reporter_.found(finding);
        }
    }
}

Task<std::optional<Stop>> RankChecks::classify(mi::ThreadId thread) {
    using enum check::Purpose;
    const auto record = co_await readRecord(thread);
    if (!record || record->purpose == End || record->purpose == Leaks) {
        co_await reportRepeats();
        if (record && record->purpose == Leaks) {
            co_await reportLeaks(thread, true);
        }
        co_return std::nullopt;
    }
    if (record->purpose == Fatal) {
        co_return Stop{.reason = StopReason::Abort, .note = textIn(record->text), .cause = "mpi-error"};
    }
    if (record->purpose == Limit) {
        noteLimit(textIn(record->text));
        co_return std::nullopt;
    }
    const bool ofBuffer = record->purpose == Buffer;
    const std::function<std::optional<event::Finding>(const Inspection&)> work =
        [&](const Inspection& at) -> std::optional<event::Finding> {
        if (!ofBuffer) {
            return findingOf(*record, at);
        }
        const auto finding = checkBuffer({at, record->buffer, textIn(record->text)});
        return finding ? std::optional(placed(*finding, at.stack)) : std::nullopt;
    };
    const auto finding = co_await inspect(thread, work);
    if (!finding || isSuppressed(*finding) ||
        (ofBuffer && std::ranges::count(toldOfBuffers_, std::pair(finding->kind, finding->place)) > 0)) {
        co_return std::nullopt;
    }
    if (ofBuffer) {
        toldOfBuffers_.emplace_back(finding->kind, finding->place);
        reporter_.found(*finding);
    } else {
        counted_[record->counter] = {*finding};
        co_await reportRepeats();
    }
    // What was found at another place stops the rank as if it were there.
    co_return finding->severity == Severity::Error
        ? std::optional(Stop{.reason = StopReason::Check,
                             .place = record->site != 0 ? finding->place : Place(),
                             .cause = finding->kind})
        : std::nullopt;
}

Task<std::optional<Stop>> RankChecks::classifyException(mi::Halt halt, HaltClassifier& catchpoints) {
    const std::function<std::optional<event::Finding>(const Inspection&)> work =
        [this](const Inspection& at) {
            const auto fault = floatTraps_.judge(at);
            return fault ? std::optional(placed({.kind = check::nameOfKind(fault->kind), .text = fault->text},
                                                at.stack))
                         : std::nullopt;
        };
    std::optional<event::Finding> finding;
    if (!floatTraps_.isSettled(halt)) {
        finding = co_await inspect(halt.thread, work);
    }
    std::optional<Stop> stop;
    if (finding && !isSuppressed(*finding)) {
        stop = co_await catchpoints.classifyException(halt);
    }
    if (stop && finding) {
        finding->text += stop->note ? ' ' + *stop->note : "";
        reporter_.found(*finding);
        floatTraps_.noteShown(halt);
        co_return Stop{.reason = StopReason::Check, .breakpoint = stop->breakpoint, .cause = finding->kind};
    }
    if (co_await floatTraps_.pass(halt.thread)) {
        noteLimit("After 2,000 exceptions that it has passed over, `catch nan` pauses now and then on their "
                  "thread, and may miss one.");
    }
    co_return std::nullopt;
}

Task<std::uint64_t> RankChecks::faultAddress(mi::ThreadId thread) {
    const mi::Context innermost{thread};
    const auto text = co_await rank_.gdb().expressions.evaluate(
        innermost, "$_siginfo.si_code > 0 ? (unsigned long) $_siginfo._sifields._sigfault.si_addr : 0",
        mi::Language::C);
    co_return std::strtoull(text.value_or("").c_str(), nullptr, 0);
}

Task<bool> RankChecks::claimsFault(mi::Halt halt) {
    if (halt.signal != "SIGSEGV" || !rank_.libraries().hasChecks()) {
        co_return false;
    }
    const auto address = co_await faultAddress(halt.thread);
    const std::function<bool()> work = [&] { return heap_.claimsFault(*memory(halt.thread), address); };
    co_return (co_await onFiber(work)).value_or(false);
}

Task<Stop> RankChecks::explainFault(mi::Halt halt, Stop stop) {
    constexpr std::uint64_t firstPageEnd = 4096;
    const auto address = co_await faultAddress(halt.thread);
    const std::function<std::optional<event::Finding>(const Inspection&)> work = [&](const Inspection& at) {
        const auto text = explainStackOverflow(at, address, rank_.pid(), shellStack_);
        return text ? std::optional(placed(
                          {.kind = check::nameOfKind(check::Kind::StackOverflow), .text = *text}, at.stack))
                    : std::nullopt;
    };
    if (address < firstPageEnd) {
        co_return stop;
    }
    if (const auto finding = co_await inspect(halt.thread, work)) {
        reporter_.found(*finding);
        stop.note = "The stack has overflowed.";
    }
    co_return stop;
}

Task<> RankChecks::reportRepeats() {
    const std::function<bool()> work = [this] {
        const auto source = memory(rank_.thread());
        for (auto& [address, counted] : counted_) {
            const auto count = source->load<std::int64_t>(address);
            if (count > counted.told) {
                counted.finding.count = count - std::exchange(counted.told, count);
                reporter_.found(counted.finding);
            }
        }
        return true;
    };
    if (!counted_.empty()) {
        co_await onFiber(work);
    }
}

Task<bool> RankChecks::release(check::Release why) {
    const std::function<bool()> work = [this, why] {
        const auto address = rank_.program().addressOfSymbol(check::holdsSymbol);
        const auto source = memory(rank_.thread());
        if (!address || source->load<check::Holds>(*address).waiting <= 0) {
            return false;
        }
        source->write(*address + offsetof(check::Holds, release),
                      {reinterpret_cast<const char*>(&why), sizeof why});
        return true;
    };
    co_return (co_await onFiber(work)).value_or(false);
}

} // namespace rankdbg::agent
