#include "checks/findings.hpp"

#include "checks/lasting.hpp"
#include "rank_abi/mpi_records.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

// The agent breaks here, by the name check::trapSymbol.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void
rankdbg_check_trap(const rankdbg::check::Record* record) { // NOLINT(readability-identifier-naming)
    __asm__ volatile("" : : "r"(record) : "memory");
}

namespace rankdbg::check {
namespace {

Lasting<std::unordered_map<std::uint64_t, std::int64_t>> findingCounters;
Lasting<std::unordered_set<std::size_t>> limitsNoted;
Lasting<std::optional<std::vector<Record>>> earlyRecords;

template <std::size_t Size>
void copyText(std::array<char, Size>& to, std::string_view text) {
    text.copy(to.data(), Size - 1);
}

OtherEnd endOf(const Related& related) {
    OtherEnd end{.rank = related.rank, .site = addressOf(related.site), .callers = related.callers};
    copyText(end.role, related.role != nullptr ? related.role : "");
    return end;
}

// In the form that addr2line takes.
std::string rawPlace(Word address) {
    Dl_info file{};
    return ::dladdr(pointerTo(address), &file) == 0
               ? ""
               : format(" at %s+%#lx", file.dli_fname, address - 1 - reinterpret_cast<Word>(file.dli_fbase));
}

// For a rank that --ranks has left out, or that the user has detached from.
void printUntraced(const Finding& finding, std::string text) {
    const auto fill = [&](std::string_view blank, const std::string& with) {
        if (const auto at = text.find(blank); at != std::string::npos) {
            text.replace(at, blank.size(), with);
        }
    };
    fill("{who}", format("rank %d", finding.first.rank));
    const auto placeOf = [](const Related& related) {
        return rawPlace(related.callers != 0 ? *pointerTo<Word>(related.callers) : addressOf(related.site));
    };
    fill("{at}", placeOf(finding.first));
    fill("{at2}", placeOf(finding.second));
    fill("{of}", " of a block");
    const auto who = ownRank < 0 ? "before MPI_Init" : format("on rank %d, which is not debugged", ownRank);
    ::dprintf(STDERR_FILENO, "rankdbg: %s %s%s: %s\n", kinds[static_cast<std::size_t>(finding.kind)].title,
              who.c_str(), rawPlace(finding.site->address).insert(0, ",").c_str(), text.c_str());
}

} // namespace

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): so the compiler checks each pattern
std::string format(const char* pattern, ...) {
    std::array<char, sizeof(Record::text)> text{};
    va_list arguments;
    va_start(arguments, pattern);
    (void)std::vsnprintf(text.data(), text.size(), pattern, arguments);
    va_end(arguments);
    return text.data();
}

std::int64_t& counterOf(const Finding& finding, const void* rule) {
    const auto places = mpi::mix(
        mpi::mix(finding.site->address + finding.callers, finding.first.site + finding.first.callers),
        finding.second.site + finding.second.callers);
    const auto nature = static_cast<unsigned>(finding.kind) * 2 + (finding.error ? 1 : 0);
    return (*findingCounters)[mpi::mix(mpi::mix(places, reinterpret_cast<Word>(rule)), nature)];
}

void deliver(const Finding& finding, const std::int64_t& counter, const std::string& text) {
    const bool traced = isTraced();
    const bool elsewhere = finding.elsewhere || !traced;
    Record record{.kind = finding.kind,
                  .error = finding.error,
                  .site = elsewhere ? finding.site->address : 0,
                  .callers = elsewhere ? finding.callers : 0,
                  .block = elsewhere ? 0 : finding.block,
                  .counter = reinterpret_cast<Word>(&counter),
                  .table = reinterpret_cast<Word>(finding.table.data()),
                  .tableSize = static_cast<std::uint16_t>(traced ? finding.table.size() : 0),
                  .related = {endOf(finding.first), endOf(finding.second)}};
    copyText(record.text, text);
    if (traced) {
        rankdbg_check_trap(&record);
        return;
    }
    printUntraced(finding, text);
    if (auto& early = *earlyRecords) {
        early->push_back(record);
    }
}

void noteLimit(std::string_view text) {
    if (limitsNoted->insert(std::hash<std::string_view>()(text)).second) {
        Record record{.purpose = Purpose::Limit};
        copyText(record.text, text);
        auto& early = *earlyRecords;
        early && !isTraced() ? early->push_back(record) : rankdbg_check_trap(&record);
    }
}

void noteNews(Kind kind, const std::string& text, bool error) {
    Record record{.purpose = Purpose::Note, .kind = kind, .error = error};
    copyText(record.text, text);
    rankdbg_check_trap(&record);
}

void askAboutBuffer(const Buffer& buffer, const std::string& use) {
    Record record{.purpose = Purpose::Buffer, .buffer = buffer};
    copyText(record.text, use);
    rankdbg_check_trap(&record);
}

void announceFatalError(const char* text) {
    Record record{.purpose = Purpose::Fatal};
    copyText(record.text, text);
    rankdbg_check_trap(&record);
}

void endFindings() {
    if (!findingCounters->empty()) {
        const Record record{.purpose = Purpose::End};
        rankdbg_check_trap(&record);
    }
}

void askForLeaks() {
    const Record record{.purpose = Purpose::Leaks};
    rankdbg_check_trap(&record);
}

void keepEarlyFindings() {
    earlyRecords->emplace();
}

void deliverEarlyFindings() {
    for (const auto& record : std::exchange(*earlyRecords, {}).value_or(std::vector<Record>())) {
        rankdbg_check_trap(&record);
    }
}

bool isTraced() {
    std::array<char, 4096> status{};
    const int file = ::open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    const bool known = ::read(file, status.data(), status.size() - 1) > 0;
    ::close(file);
    // A tracer outside the rank's PID namespace shows as 0, but its breakpoint is there to be seen.
    const auto* trap = reinterpret_cast<const unsigned char*>(&rankdbg_check_trap);
    const bool hasX86Breakpoint = trap[trap[0] == 0xf3 ? 4 : 0] == 0xcc; // perhaps after an endbr64
    return !known || std::strstr(status.data(), "\nTracerPid:\t0\n") == nullptr || hasX86Breakpoint;
}

} // namespace rankdbg::check
