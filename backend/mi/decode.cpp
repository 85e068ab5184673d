#include "mi/decode.hpp"

#include "base/text.hpp"

#include <cstdlib>

#include <algorithm>
#include <array>

namespace rankdbg::mi {
namespace {

Address decodeAddress(const Value& owner, std::string_view field) {
    return std::strtoull(owner.string(field).value_or("").c_str(), nullptr, 16);
}

void addSites(Breakpoint& breakpoint, const Value& site, int index, bool enabled) {
    const auto at = decodeCodePoint(site);
    if (at.address == 0) { // "<PENDING>" or "<MULTIPLE>"
        return;
    }
    for (const auto& group : site.list("thread-groups")) {
        breakpoint.sites.push_back({index, decodeInferior(group.text), at, enabled});
    }
}

Halt::Cause causeOf(const std::string& reason, const std::optional<std::string>& signal) {
    if (reason == "breakpoint-hit") {
        return Halt::Cause::Breakpoint;
    }
    if (reason == "end-stepping-range" || reason == "location-reached") {
        return Halt::Cause::StepEnd;
    }
    if (reason.ends_with("watchpoint-trigger") || reason == "syscall-entry") {
        return Halt::Cause::Watchpoint;
    }
    if (reason == "function-finished") {
        return Halt::Cause::Returned;
    }
    // GDB is told to stop at these alone. It names another if that was the thread's next event at an
    // interrupt.
    constexpr std::array stopping = {"SIGSEGV", "SIGBUS",  "SIGFPE",  "SIGILL", "SIGABRT", "SIGSYS",
                                     "SIGPIPE", "SIGXCPU", "SIGXFSZ", "SIGINT", "SIGTRAP"};
    return signal && std::ranges::find(stopping, *signal) != stopping.end() ? Halt::Cause::Signal
                                                                            : Halt::Cause::Request;
}

} // namespace

Error errorFromGdb(std::string message) {
    if (message.find("may-call-functions") != std::string::npos) {
        return {
            "A watch or a hover cannot call a function of the program. Name the data itself, or use `print`.",
            ErrorKind::Invalid};
    }
    if (constexpr std::string_view newer = "No compiled code for line "; message.starts_with(newer)) {
        message.replace(0, newer.size(), "No line "); // as before GDB 16
    }
    using enum ErrorKind;
    constexpr std::array<std::pair<std::string_view, ErrorKind>, 14> phrases = {{
        {"No symbol table", NoDebugInfo},
        {"No symbol \"", NoSymbol},
        {"There is no member", NoSymbol},
        {"No line ", NoLine},
        {"No source file named", NoLocation},
        {"\" not defined", NoLocation},
        {"No skiplist entries", NotFound},
        {"optimized out", OptimisedOut},
        {"max-value-size", TooLarge},
        {"Cannot access memory", Unavailable},
        {"syntax error", Invalid},
        {"Invalid number", Invalid},
        {"Invalid character", Invalid},
        {"Unterminated string", Invalid},
    }};
    const auto* const found = std::ranges::find_if(
        phrases, [&](const auto& phrase) { return message.find(phrase.first) != std::string::npos; });
    return {std::move(message), found != phrases.end() ? found->second : Failed};
}

InferiorId decodeInferior(std::string_view text) {
    return InferiorId{parseInt(text.substr(text.empty() ? 0 : 1)).value_or(0)};
}

CodePoint decodeCodePoint(const Value& frame) {
    CodePoint point{.address = decodeAddress(frame, "addr")};
    point.place.function = frame.string("func");
    // A breakpoint without line information has only at="<poll+4>".
    if (const auto at = frame.string("at"); at && at->size() > 2 && !point.place.function) {
        point.place.function =
            at->substr(1, at->find_last_of(at->find('+') != std::string::npos ? '+' : '>') - 1);
    }
    if (const auto file = frame.string("file")) {
        point.place.file = baseName(*file);
        point.place.path = frame.string("fullname").value_or(*file);
        point.place.line = frame.number("line");
    }
    return point;
}

Breakpoint decodeBreakpoint(const Value& breakpoint) {
    Breakpoint decoded{.number = BreakpointNumber{breakpoint.number("number").value_or(0)}};
    // With a single site, GDB 13 carries out `disable N.1` on the breakpoint as a whole.
    addSites(decoded, breakpoint, 1, breakpoint.string("enabled") != "n");
    int index = 0;
    for (const auto& site : breakpoint.list("locations")) {
        addSites(decoded, site, ++index, site.string("enabled") == "y");
    }
    return decoded;
}

void EventDecoder::decode(const Value& event) {
    const auto inferior = [&](std::string_view field) {
        return decodeInferior(event.string(field).value_or(""));
    };
    if (event.name == "stopped") {
        decodeStop(event);
    } else if (event.name == "running") {
        observer_.threadResumed(ThreadId{event.number("thread-id").value_or(0)});
    } else if (event.name == "thread-created") {
        observer_.threadStarted(inferior("group-id"), ThreadId{event.number("id").value_or(0)});
    } else if (event.name == "thread-exited") {
        observer_.threadEnded(ThreadId{event.number("id").value_or(0)});
    } else if (event.name == "thread-group-exited") {
        // GDB writes this field in octal: exit(10) arrives as "012".
        if (const auto code = event.number("exit-code", 8)) {
            observer_.processEnded(inferior("id"), {.code = code});
        } else {
            killed_ = inferior("id");
        }
    } else if (event.name == "library-loaded") {
        for (const auto& range : event.list("ranges")) {
            observer_.libraryLoaded(inferior("thread-group"),
                                    {event.string("target-name").value_or(""), decodeAddress(range, "from"),
                                     decodeAddress(range, "to")});
        }
    } else if (event.name == "library-unloaded") {
        observer_.libraryUnloaded(inferior("thread-group"), event.string("target-name").value_or(""));
    } else if (const auto* breakpoint = event.find("bkpt"); breakpoint != nullptr) {
        observer_.breakpointChanged(decodeBreakpoint(*breakpoint));
    }
}

void EventDecoder::decodeStop(const Value& event) {
    // An interrupt that meets a hit gives both reasons.
    std::string reason;
    for (const auto& field : event.items) {
        reason =
            field.name == "reason" && (reason.empty() || reason == "signal-received") ? field.text : reason;
    }
    const auto signal = event.string("signal-name");
    if (reason == "exited-signalled" && killed_) {
        const auto inferior = *killed_;
        killed_.reset();
        observer_.processEnded(inferior, {.signal = signal});
    }
    const auto thread = event.number("thread-id");
    if (!thread || reason.starts_with("exited")) {
        return;
    }
    const auto* frame = event.find("frame");
    const Value* watch = nullptr;
    for (const char* field : {"wpt", "hw-rwpt", "hw-awpt"}) {
        watch = watch != nullptr ? watch : event.find(field);
    }
    const auto cause = causeOf(reason, signal);
    const bool requested = (cause == Halt::Cause::Request || cause == Halt::Cause::Signal) && signal &&
                           requestedSignals.contains(*signal);
    observer_.threadHalted(
        {.cause = requested ? Halt::Cause::Signal : cause,
         .thread = ThreadId{*thread},
         .at = frame != nullptr ? decodeCodePoint(*frame) : CodePoint{},
         .signal = signal,
         .returned = event.string("return-value"),
         .watchpoint = watch != nullptr ? std::optional(BreakpointNumber{watch->number("number").value_or(0)})
                                        : std::nullopt,
         .syscall = event.find("syscall-name") != nullptr ? event.string("syscall-name")
                                                          : event.string("syscall-number"),
         .signalRequested = requested,
         .mayBeFatal = cause == Halt::Cause::Signal});
}

} // namespace rankdbg::mi
