#include "checks/mpi/holds.hpp"

#include <cstdlib>
#include <ctime>
#include <sched.h>

// The agent finds it by the name check::holdsSymbol.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("default"), gnu::used]] volatile rankdbg::check::Holds rankdbg_check_holds{};
}

namespace rankdbg::check {
namespace {

const bool holdsAllowed = std::getenv(holdVariable) != nullptr;

double secondsNow() {
    timespec now{};
    ::clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// Polls until one of the two holds. `enough` gets the seconds for which this thread has run, so a rank that
// stands at a breakpoint uses up no time.
template <class Enough>
bool pollWhile(const std::function<bool()>& done, Enough enough) {
    constexpr unsigned roundsPerLook = 256;
    constexpr double longestStep = 0.25;
    double waited = 0;
    double last = 0;
    for (unsigned round = 1; !done(); ++round) {
        if (library.threadLevel == library.abi.threadMultiple || round % roundsPerLook == 0) {
            unlockChecks();
            ::sched_yield();
            lockChecks();
        }
        if (round % roundsPerLook == 0) {
            const double now = secondsNow();
            waited += last == 0 ? 0 : std::min(now - last, longestStep);
            last = now;
            if (enough(waited)) {
                return false;
            }
        }
    }
    return true;
}

void reportRelease(const Call& call, const Held& held, Release why) {
    const bool later = &held.site != call.site;
    const Related started = later ? Related{"started", held.site.key} : Related{};
    const auto subject =
        later ? format("%s waits for %s{at}, which", call.name(), nameOf(held.id)) : call.name();
    const bool sends = held.id == Id::Send || held.id == Id::Isend;
    if (sends && why == Release::Forsaken) {
        call.error(
            Kind::Unreceived, [&] { return subject + " sends a message that is never received."; }, started);
        return;
    }
    report({Kind::UnsafeSend, !held.empty, call.site, started}, [&] {
        return format(
            "%s can finish only if the library %s. %s", subject.c_str(),
            sends ? "buffers the message" : "lets this rank through before all have come",
            held.empty ? "It carries no data, so common libraries do."
            : sends    ? "It will hang at a larger size, or with another library."
                       : "It will hang with another algorithm, as at a larger size or with another library.");
    });
}

} // namespace

bool mayHold(const Call& call) {
    if (!holdsAllowed) {
        noteLimit("With --ranks or --no-record, reliance on buffering is not checked.");
    }
    return holdsAllowed && !call.site->unheld;
}

// Holding doubles the cost of a small message, which only a benchmark sends at such a rate.
bool mayHoldSend(const Call& call) {
    constexpr double perSecond = 20'000;
    constexpr unsigned sendsPerLook = 1024;
    static double credit = perSecond;
    static double refilledAt = 0;
    static unsigned sends = 0;
    if (call.profiled) {
        noteLimit("Sends that pass a profiler are not checked for reliance on buffering.");
    }
    if (call.profiled || !mayHold(call)) {
        return false;
    }
    if (++sends % sendsPerLook == 0) {
        const double now = secondsNow();
        credit = std::min(perSecond, credit + (now - std::exchange(refilledAt, now)) * perSecond);
    }
    if (credit < 1) {
        noteLimit("Beyond 20,000 sends a second, not every send is checked for reliance on buffering.");
        return false;
    }
    credit -= 1;
    return true;
}

bool holdUntil(const Call& call, const std::function<bool()>& done, Held held) {
    constexpr double shownAfter = 0.05;
    constexpr double patience = 20;
    auto& holds = rankdbg_check_holds;
    bool shown = false;
    auto release = Release::None;
    const bool arrived = pollWhile(done, [&](double waited) {
        if (!shown && waited > shownAfter) {
            shown = true;
            holds.waiting = holds.waiting + 1;
            return !isTraced();
        }
        release = shown ? holds.release : Release::None;
        return release != Release::None || waited > patience;
    });
    if (shown) {
        holds.waiting = holds.waiting - 1;
        holds.release = holds.waiting == 0 ? Release::None : holds.release;
    }
    held.site.unheld = held.site.unheld || !arrived;
    if (release != Release::None) {
        reportRelease(call, held, release);
    } else if (!arrived) {
        noteLimit("A call has waited 20 s for its partner, so its line is no longer checked for reliance on "
                  "buffering.");
    }
    return arrived;
}

bool pollUntil(const std::function<bool()>& done, double seconds) {
    return pollWhile(done, [seconds](double waited) { return waited > seconds; });
}

} // namespace rankdbg::check
