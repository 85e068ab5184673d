#include "session/commands/commands.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

struct Refusal {
    std::string_view commands; // each may be cut short down to its `|`
    std::string_view why;
};

constexpr std::array refusals = {
    Refusal{
        "r|un,start,starti,at|tach,det|ach,disc|onnect,k|ill,q|uit,exi|t,fil|e,exe|c-file,sy|mbol-file,"
        "cor|e-file,tar|get,infe|rior,add-i|nferior,clo|ne-inferior,remove-i|nferiors,che|ckpoint,rest|art",
        "would take processes from under rankdbg. `help` lists its own commands for that."},
    Refusal{"cond|ition", "would not reach rankdbg's breakpoints. Use `condition NUMBER [EXPR]`."},
    Refusal{"disp|lay", "would evaluate at every halt that rankdbg makes. Use `display`."},
    Refusal{"c|ontinue,fg", "could run other ranks of the same GDB. Use `continue`."},
    Refusal{
        "comm|ands,define,doc|ument,if,while,pi,python-i|nteractive,expl|ore,ed|it,tu|i,la|yout,compi|le",
        "reads from a terminal, which GDB does not have here. Put it in a file, and use `gdb source FILE`."},
};
constexpr Refusal ownSettings = {
    "non|-stop,mi|-async,la|nguage,rad|ix,ou|tput-radix,follow-f|ork-mode,det|ach-on-fork,sch|eduler-locking,"
    "schedule-m|ultiple,may-c|all-functions,con|firm,pag|ination,wi|dth",
    "changes a setting that rankdbg relies on."};

bool isAmong(std::string_view word, std::string_view commands) {
    return std::ranges::any_of(split(commands, ','), [&](std::string_view command) {
        std::string name(command);
        std::erase(name, '|');
        return name.starts_with(word) && word.size() >= std::min(command.find('|'), name.size());
    });
}

std::optional<std::string_view> whyRefused(std::string_view text) {
    const auto [word, rest] = splitWord(text);
    if (rest.empty() && isAmong(word, "py|thon,gu|ile,she|ll,!")) {
        return refusals.back().why;
    }
    if (word == "set" && isAmong(splitWord(rest).first, ownSettings.commands)) {
        return ownSettings.why;
    }
    for (const auto& refusal : refusals) {
        if (isAmong(word, refusal.commands)) {
            return refusal.why;
        }
    }
    return std::nullopt;
}

} // namespace

Execution<command::RawGdb> execute(Call call, command::RawGdb command) {
    if (const auto why = whyRefused(command.text)) {
        co_return fail(ErrorKind::Invalid, fmt::format("GDB's `{}` {}", command.text, *why));
    }
    Engine& engine = call.engine;
    auto findings = co_await askStopped(call, command);
    // A stop that the command caused leaves its agent behind the output.
    co_await engine.output.flush();
    co_await engine.waiter.until([&] { return engine.control.settled(); }, call.limit);
    auto response = respond(reply::Values{std::move(findings.groups)});
    if (!findings.names.empty()) {
        response.message = findings.names.front();
    }
    co_return response;
}

} // namespace rankdbg::session::commands
