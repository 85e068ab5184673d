#include "agent/checks/rank_checks.hpp"

#include "agent/checks/buffer_check.hpp"
#include "agent/checks/leak_search.hpp"
#include "agent/control/debugged_rank.hpp"
#include "agent/mpi/site_places.hpp"
#include "base/text.hpp"
#include "rank_abi/saved_runs.hpp"
#include "symbols/call_lines.hpp"

namespace rankdbg::agent {
namespace {

// The program may have scribbled on the record.
template <std::size_t Size>
std::string textIn(const std::array<char, Size>& text) {
    return {text.data(), ::strnlen(text.data(), Size)};
}

} // namespace

Task<Result<check::Record>> RankChecks::readRecord(mi::ThreadId thread) {
    return onFiber<check::Record>([this, thread] {
        const auto address = obtain(rank_.gdb().expressions.evaluate(
            {thread}, "(unsigned long)" + argumentRegister(1), mi::Language::C));
        return findings_.memory(thread)->load<check::Record>(std::strtoull(address.c_str(), nullptr, 0));
    });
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
    if (record.tableSize > 0) {
        std::string table(record.tableSize, '\0');
        at.memory->read(record.table, table);
        finding.elements = elementPairsOf(rank_.rank(), table);
    }
    return record.site == 0 ? findings_.placed(finding, at.stack) : finding;
}

Task<> RankChecks::reportLeaks(mi::ThreadId thread, bool exiting) {
    const std::function<std::optional<HeapUse>(const Inspection&)> work =
        [&](const Inspection& at) -> std::optional<HeapUse> {
        const auto outermost = at.stack.pointAt(static_cast<int>(at.stack.frames().size()) - 1);
        leaksReported_ = exiting || (at.program.isFortranAt(outermost.address) &&
                                     symbols::attempt([&] { return heap_.state(*at.memory); }));
        auto leaks = leaksReported_ ? findLeaks(heap_, *at.memory, rank_.pid(), {rootsAtEnd(at)}) : HeapUse();
        // Optimised code forgets even those variables after their last use.
        std::erase_if(leaks.lines, [&](const HeapLine& line) {
            return !exiting && line.place.function == outermost.place.function &&
                   !symbols::isUnoptimisedAt(at.program, outermost.address);
        });
        return leaks;
    };
    if (leaksReported_) {
        co_return;
    }
    const auto leaks = co_await findings_.inspect(thread, work);
    if (!leaks) {
        findings_.noteLimit("The search for leaks at the end of the run has failed.");
        co_return;
    }
    for (const auto& line : leaks->lines) {
        if (const auto finding = leakAt(line, RankSet(rank_.rank())); !findings_.isSuppressed(finding)) {
            findings_.report(finding);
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
    if (record->purpose == Limit || record->purpose == Note) {
        const auto* news = record->error ? runs::failureKind : check::nameOfKind(record->kind);
        findings_.noteLimit(textIn(record->text), record->purpose == Note ? news : "");
        co_return std::nullopt;
    }
    const bool ofBuffer = record->purpose == Buffer;
    const std::function<std::optional<event::Finding>(const Inspection&)> work =
        [&](const Inspection& at) -> std::optional<event::Finding> {
        if (!ofBuffer) {
            return findingOf(*record, at);
        }
        const auto finding = checkBuffer({at, record->buffer, textIn(record->text)});
        return finding ? std::optional(findings_.placed(*finding, at.stack)) : std::nullopt;
    };
    const auto finding = co_await findings_.inspect(thread, work);
    if (!finding || findings_.isSuppressed(*finding) ||
        (ofBuffer && std::ranges::count(toldOfBuffers_, std::pair(finding->kind, finding->place)) > 0)) {
        co_return std::nullopt;
    }
    if (ofBuffer) {
        toldOfBuffers_.emplace_back(finding->kind, finding->place);
        findings_.report(*finding);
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

Task<> RankChecks::reportRepeats() {
    const std::function<bool()> work = [this] {
        const auto source = findings_.memory(rank_.thread());
        for (auto& [address, counted] : counted_) {
            const auto count = source->load<std::int64_t>(address);
            if (count > counted.told) {
                counted.finding.count = count - std::exchange(counted.told, count);
                findings_.report(counted.finding);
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
        const auto address = rank_.program().addressOfSymbol(check::holdsSymbol, check::libraryPrefix);
        const auto source = findings_.memory(rank_.thread());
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
