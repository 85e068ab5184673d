#include "mi/gdb.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/standard_library.hpp"

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// One that an older GDB lacks fails harmlessly.
constexpr std::array settings = {
    "set mi-async on", // or GDB reads nothing while a process runs
    "set non-stop on",
    "set confirm off",
    "set width 0",
    "set sysroot /", // these two spare each attach hundreds of file look-ups
    "set auto-load gdb-scripts off",
    "maint set internal-error corefile no", // not into the user's folder
    "set debuginfod enabled off",
    "set debug-file-directory", // the system's debug files cost 40 MB a GDB and show none of the user's code
    "set print frame-arguments none",
    "set print thread-events off",
    "set print inferior-events off",
    "set print symbol-loading off",
    "set max-value-size 1048576", // what is larger is read part by part
    "set print object on",
    "set print static-members off",
    "set max-completions 500",
    "set unwindonsignal on", // a call from `print` that crashes or is interrupted leaves no frames behind
    "handle all nostop noprint pass",
    "handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIGSYS stop",
    "handle SIGPIPE SIGXCPU SIGXFSZ stop",  // fatal unless the program expects them
    "handle SIGSTOP nostop noprint nopass", // a non-stop attach leaves stray ones behind
};

std::string_view operationOf(Move move) {
    constexpr std::array operations = {"-exec-continue",        "-exec-next",   "-exec-step",
                                       "-exec-until",           "-exec-finish", "-exec-step-instruction",
                                       "-exec-next-instruction"};
    return operations.at(static_cast<std::size_t>(move));
}

Task<> reportRefusal(Task<Result<Reply>> reply, std::function<void(const Error&)> refused) {
    if (const auto result = co_await reply; !result) {
        refused(result.error());
    }
}

} // namespace

Gdb::Gdb(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
         Observer& observer)
    : events_(std::make_unique<EventDecoder>(observer)) {
    connection_ = std::make_unique<Connection>(
        loop, program, logFile,
        Connection::Listener{[this](const Value& event) { events_->decode(event); },
                             [&observer](const std::string& reason) { observer.gdbEnded(reason); }});
    for (const char* setting : settings) {
        connection_->send(Command::console(setting));
    }
    connection_->send(Command("-enable-pretty-printing"));
    connection_->send(Command::console(fmt::format("skip -rfunction {}", standardLibraryPattern)));
}

Gdb::~Gdb() = default;

Task<Result<InferiorId>> Gdb::addInferior(std::string program) {
    // A new one shares the selected one's target, which must not be a core. The first stays empty.
    if (!cores_.empty()) {
        connection_->send(Command::deselectThread());
    }
    const auto added = co_await connection_->send(Command("-add-inferior"));
    if (!added) {
        co_return fail(added.error());
    }
    const auto inferior = decodeInferior(added->fields.string("inferior").value_or(""));
    // If this fails, the attach finds the program itself.
    connection_->send(Command("-file-exec-and-symbols").on(inferior).quoted(program));
    co_return inferior;
}

Task<Result<>> Gdb::attach(InferiorId inferior, int pid) {
    // A process in a container sees other libraries than we do, under the same names.
    if (std::error_code ignored;
        !std::filesystem::equivalent("/proc/self/root", fmt::format("/proc/{}/root", pid), ignored)) {
        connection_->send(Command::deselectThread());
        connection_->send(Command::console("set sysroot target:"));
    }
    // The setting is the whole GDB's, and a process that runs may load the user's code.
    readNewLibraries(anyRan_);
    return done(connection_->send(Command("-target-attach").on(inferior).word(pid)));
}

// With it on, GDB catches up on every unread library of a process when that next loads or unloads one.
void Gdb::readNewLibraries(bool automatically) {
    if (std::exchange(readsLibraries_, automatically) != automatically) {
        connection_->send(Command("-gdb-set").word("auto-solib-add").word(automatically ? "on" : "off"));
    }
}

Task<Result<>> Gdb::readLibraries(ThreadId thread, const std::vector<std::string>& paths) {
    // A basic regular expression. A wildcard for each special byte at worst reads one library more.
    std::string pattern;
    for (const auto& path : paths) {
        pattern += pattern.empty() ? "" : "\\|";
        for (const char byte : baseName(path)) {
            pattern += isNameChar(byte) || byte == '-'          ? std::string(1, byte)
                       : static_cast<unsigned char>(byte) > 127 ? ".*"
                                                                : ".";
        }
    }
    return done(connection_->send(Command::console("sharedlibrary " + pattern).on(thread)));
}

void Gdb::giveUpIfSuspended(io::Duration limit) {
    connection_->giveUpIfSuspended(limit);
}

Task<Result<>> Gdb::openCore(InferiorId inferior, const std::string& path) {
    // GDB's versions differ in how they unquote this name, so it gets one that needs no quotes.
    const auto& file = cores_.emplace_back(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto command = Command("-target-select")
                             .on(inferior)
                             .word(fmt::format("core /proc/{}/fd/{}", ::getpid(), file.get()));
    connection_->send(Command::deselectThread());
    return done(connection_->send(command));
}

Task<Result<>> Gdb::detach(InferiorId inferior) {
    return done(connection_->send(Command("-target-detach").word(fmt::format("i{}", inferior.value))));
}

void Gdb::kill() {
    connection_->kill();
}

void Gdb::move(Context context, Move move, const std::function<void(const Error&)>& refused,
               std::optional<Address> to) {
    anyRan_ = true;
    readNewLibraries(true);
    Command command(operationOf(move));
    // Alone among these, `until` ignores mi-async, and GDB would run no other rank meanwhile.
    if (move == Move::Until) {
        command.word(to ? fmt::format("*{:#x} &", *to) : "&");
    }
    reportRefusal(
        connection_->send(move == Move::Finish ? command.in(context) : command.on(context.thread), refused),
        refused);
}

// Never --all, which crashes GDB once any of its processes has exited, nor --thread-group, which misses a
// thread that GDB itself holds for a moment, as between the instructions of a step.
void Gdb::interrupt(ThreadId thread) {
    connection_->send(Command("-exec-interrupt").on(thread));
}

Task<Result<std::map<int, ThreadId>>> Gdb::threadsOf(InferiorId inferior) {
    const auto command = Command("-list-thread-groups").word(fmt::format("i{}", inferior.value));
    return decoded(connection_->send(command), [](const Reply& reply) {
        std::map<int, ThreadId> threads;
        for (const auto& thread : reply.fields.list("threads")) {
            // "Thread 0x7f... (LWP 123)", "LWP 123" or "process 123": the last number in each.
            const auto text = thread.string("target-id").value_or("");
            const auto last = std::string_view(text).substr(text.rfind(' ') + 1);
            threads[parseInt(last.substr(0, last.find(')'))).value_or(0)] =
                ThreadId{thread.number("id").value_or(0)};
        }
        return threads;
    });
}

Task<Result<std::vector<CodePoint>>> Gdb::stack(ThreadId thread, int limit) {
    return decoded(connection_->send(Command("-stack-list-frames").on(thread).word(0).word(limit - 1)),
                   [](const Reply& reply) {
                       std::vector<CodePoint> frames;
                       for (const auto& frame : reply.fields.list("stack")) {
                           frames.push_back(decodeCodePoint(frame));
                       }
                       return frames;
                   });
}

Task<Result<int>> Gdb::stackDepth(ThreadId thread) {
    return decoded(connection_->send(Command("-stack-info-depth").on(thread)),
                   [](const Reply& reply) { return reply.fields.number("depth").value_or(0); });
}

Task<Result<std::vector<Local>>> Gdb::locals(Context context) {
    return decoded(connection_->send(Command("-stack-list-variables").in(context).word("--simple-values")),
                   [](const Reply& reply) {
                       std::vector<Local> locals;
                       for (const auto& local : reply.fields.list("variables")) {
                           locals.push_back({local.string("name").value_or(""), local.string("value"),
                                             local.string("type").value_or(""),
                                             local.find("arg") != nullptr});
                       }
                       return locals;
                   });
}

Task<Result<std::string>> Gdb::evaluate(Context context, std::string expression, Language language) {
    const auto command = Command("-data-evaluate-expression").in(context).as(language).quoted(expression);
    return decoded(connection_->send(command),
                   [](const Reply& reply) { return reply.fields.string("value").value_or(""); });
}

void Gdb::allowCalls(bool allowed) {
    if (std::exchange(callsAllowed_, allowed) != allowed) {
        connection_->send(Command("-gdb-set").word("may-call-functions").word(allowed ? "on" : "off"));
    }
}

Task<Result<std::vector<std::string>>> Gdb::sourceFiles(ThreadId thread) {
    return decoded(
        connection_->send(Command("-file-list-exec-source-files").on(thread)), [](const Reply& reply) {
            std::vector<std::string> paths;
            for (const auto& file : reply.fields.list("files")) {
                paths.push_back(file.string("fullname").value_or(file.string("file").value_or("")));
            }
            return paths;
        });
}

Task<Result<std::vector<std::string>>> Gdb::complete(Context context, std::string text, bool location) {
    const std::string lead = location ? "break " : "print ";
    return decoded(connection_->send(Command("-complete").in(context).quoted(lead + text)),
                   [length = lead.size()](const Reply& reply) {
                       std::vector<std::string> matches;
                       for (const auto& match : reply.fields.list("matches")) {
                           matches.push_back(match.text.substr(std::min(length, match.text.size())));
                       }
                       return matches;
                   });
}

} // namespace rankdbg::mi
