#include "base/signal_names.hpp"

#include <algorithm>
#include <array>
#include <csignal>

namespace rankdbg {
namespace {

struct NamedSignal {
    int number;
    std::string_view name;
};

constexpr auto namedSignals = std::to_array<NamedSignal>({
    {SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},       {SIGQUIT, "SIGQUIT"}, {SIGILL, "SIGILL"},
    {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"},     {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
    {SIGKILL, "SIGKILL"}, {SIGUSR1, "SIGUSR1"},     {SIGSEGV, "SIGSEGV"}, {SIGUSR2, "SIGUSR2"},
    {SIGPIPE, "SIGPIPE"}, {SIGALRM, "SIGALRM"},     {SIGTERM, "SIGTERM"}, {SIGSTKFLT, "SIGSTKFLT"},
    {SIGCHLD, "SIGCHLD"}, {SIGCONT, "SIGCONT"},     {SIGSTOP, "SIGSTOP"}, {SIGTSTP, "SIGTSTP"},
    {SIGTTIN, "SIGTTIN"}, {SIGTTOU, "SIGTTOU"},     {SIGURG, "SIGURG"},   {SIGXCPU, "SIGXCPU"},
    {SIGXFSZ, "SIGXFSZ"}, {SIGVTALRM, "SIGVTALRM"}, {SIGPROF, "SIGPROF"}, {SIGWINCH, "SIGWINCH"},
    {SIGPOLL, "SIGPOLL"}, {SIGPWR, "SIGPWR"},       {SIGSYS, "SIGSYS"},
});

} // namespace

std::string signalName(int number) {
    const auto* found = std::ranges::find(namedSignals, number, &NamedSignal::number);
    return found != namedSignals.end() ? std::string(found->name) : "SIG" + std::to_string(number);
}

std::optional<int> signalNumber(std::string_view name) {
    const auto* found = std::ranges::find(namedSignals, name, &NamedSignal::name);
    return found != namedSignals.end() ? std::optional(found->number) : std::nullopt;
}

} // namespace rankdbg
