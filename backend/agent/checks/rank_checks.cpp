#include "agent/checks/rank_checks.hpp"

#include "agent/checks/buffer_check.hpp"
#include "agent/control/debugged_rank.hpp"
#include "agent/evaluation/rank_memory.hpp"
#include "agent/mpi/site_places.hpp"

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

Task<event::Finding> RankChecks::findingOf(check::Record record) {
    event::Finding finding;
    finding.kind = check::kinds.at(static_cast<std::size_t>(record.kind) % check::kinds.size()).name;
    finding.severity = record.error ? Severity::Error : Severity::Warning;
    finding.text = textIn(record.text);
    finding.place = co_await placeOfSite(rank_, record.site);
    for (const auto& other : record.related) {
        if (other.role.front() != '\0' && other.rank >= 0 && other.rank < RankSet::maxRanks) {
            auto place = co_await placeOfSite(rank_, other.site);
            finding.related.push_back({textIn(other.role), RankSet(Rank{other.rank}), std::move(place)});
        }
    }
    co_return finding;
}

Task<std::optional<event::Finding>> RankChecks::askDebugInformation(check::Record record, mi::ThreadId thread,
                                                                    const Stack* stack) {
    const BufferQuestion question{{rank_.gdb(), rank_.libraries(), rank_.threads()},
                                  rank_.program(),
                                  memory(thread),
                                  thread,
                                  *stack,
                                  record.buffer,
                                  textIn(record.text)};
    const std::function<std::optional<event::Finding>()> work = [&] { return checkBuffer(question); };
    co_return (co_await onFiber(work)).value_or(std::nullopt);
}

Task<std::optional<Stop>> RankChecks::classify(mi::ThreadId thread) {
    const auto record = co_await readRecord(thread);
    if (!record || record->purpose == check::Purpose::End) {
        co_await reportRepeats();
        co_return std::nullopt;
    }
    if (record->purpose == check::Purpose::Fatal) {
        co_return Stop{.reason = StopReason::Abort, .note = textIn(record->text), .cause = "mpi-error"};
    }
    if (record->purpose == check::Purpose::Limit) {
        reporter_.found(
            {.severity = Severity::Info, .ranks = RankSet(rank_.rank()), .text = textIn(record->text)});
        co_return std::nullopt;
    }
    const auto stack =
        (co_await rank_.stacks().read(thread))
            .value_or(std::make_shared<Stack>(std::vector<mi::CodePoint>(), rank_.libraries(), false));
    const bool ofBuffer = record->purpose == check::Purpose::Buffer;
    std::optional<event::Finding> finding;
    if (ofBuffer) {
        finding = co_await askDebugInformation(*record, thread, stack.get());
    } else {
        finding = co_await findingOf(*record);
    }
    if (!finding) {
        co_return std::nullopt;
    }
    finding->ranks = RankSet(rank_.rank());
    if (record->site == 0) {
        const int caller = std::min(1, static_cast<int>(stack->frames().size()) - 1);
        const int level = blamedLevel(*stack).value_or(caller);
        finding->place = stack->placeAt(level);
        if (!finding->place.line && !finding->place.library) { // a stripped program has only its own name
            finding->place = co_await placeOfSite(rank_, stack->pointAt(level).address);
        }
    }
    const std::pair told{finding->kind, finding->place};
    if (std::ranges::any_of(suppressions_, [&](const Suppression& line) { return line.covers(*finding); }) ||
        (ofBuffer && std::ranges::count(toldOfBuffers_, told) > 0)) {
        co_return std::nullopt;
    }
    if (ofBuffer) {
        toldOfBuffers_.push_back(told);
        reporter_.found(*finding);
    } else {
        counted_[record->counter] = {*finding};
        co_await reportRepeats();
    }
    co_return finding->severity == Severity::Error
        ? std::optional(Stop{.reason = StopReason::Check, .cause = finding->kind})
        : std::nullopt;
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
