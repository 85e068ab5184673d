#include "mi/processes.hpp"

#include "base/oldest_gdb.hpp"
#include "base/text.hpp"
#include "io/process_facts.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::mi {

Task<Result<InferiorId>> Processes::addInferior(std::string program) {
    // A new one shares the selected one's target, which must not be a core. The first stays empty.
    if (!cores_.empty()) {
        connection_.send(Command::deselectThread());
    }
    const auto added = co_await connection_.send(Command("-add-inferior"));
    if (!added) {
        co_return fail(added.error());
    }
    if (const auto major = connection_.majorVersion(); major && *major < oldestGdb) {
        co_return fail(fmt::format("It is older than GDB {}, and would run past breakpoints.", oldestGdb));
    }
    const auto inferior = decodeInferior(added->fields.string("inferior").value_or(""));
    // If this fails, the attach finds the program itself.
    connection_.send(Command("-file-exec-and-symbols").on(inferior).quoted(program));
    co_return inferior;
}

void Processes::findFilesBelow(const std::string& root) {
    connection_.send(Command::console("set sysroot " + root));
}

Task<Result<>> Processes::attach(InferiorId inferior, int pid) {
    // libthread_db would give the ids of the process's own namespace, which name no thread of ours.
    if (io::hasOwnPids(pid)) {
        connection_.send(Command::console("set libthread-db-search-path /nonexistent"));
    }
    readNewLibraries(anyRan_); // the setting is the whole GDB's
    // GDB 10 never finishes a non-stop attach, unless it logs its run control meanwhile.
    const bool mustLog = connection_.majorVersion() == 10;
    if (mustLog) {
        connection_.send(Command::console("set debug infrun 1"));
    }
    // cuda-gdb attaches, and sends no result.
    auto attaching = connection_.sendExpectingSilence(Command("-target-attach").on(inferior).word(pid));
    if (mustLog) {
        connection_.send(Command::console("set debug infrun 0"));
    }
    return done(std::move(attaching));
}

Task<Result<>> Processes::openCore(InferiorId inferior, const std::string& path) {
    // GDB's versions differ in how they unquote this name, so it gets one that needs no quotes.
    const auto& file = cores_.emplace_back(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto command = Command("-target-select")
                             .on(inferior)
                             .word(fmt::format("core /proc/{}/fd/{}", ::getpid(), file.get()));
    connection_.send(Command::deselectThread());
    return done(connection_.send(command));
}

Task<Result<>> Processes::readLibraries(ThreadId thread, const std::vector<std::string>& paths) {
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
    return done(connection_.send(Command::console("sharedlibrary " + pattern).on(thread)));
}

Task<Result<>> Processes::detach(InferiorId inferior) {
    return done(connection_.send(Command("-target-detach").word(fmt::format("i{}", inferior.value))));
}

Task<Result<std::map<int, ThreadId>>> Processes::threadsOf(InferiorId inferior) {
    const auto command = Command("-list-thread-groups").word(fmt::format("i{}", inferior.value));
    return decoded(connection_.send(command), [](const Reply& reply) {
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

void Processes::willRun(bool surely) {
    anyRan_ = anyRan_ || surely;
    readNewLibraries(true);
}

// With it on, GDB catches up on every unread library of a process when that next loads or unloads one.
void Processes::readNewLibraries(bool automatically) {
    if (std::exchange(readsLibraries_, automatically) != automatically) {
        connection_.send(Command("-gdb-set").word("auto-solib-add").word(automatically ? "on" : "off"));
    }
}

} // namespace rankdbg::mi
