#include "mi/gdb.hpp"

#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/standard_library.hpp"

#include <array>

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// One that an older GDB lacks fails harmlessly.
constexpr std::array firstSettings = {
    "set mi-async on", // or GDB reads nothing while a process runs
    "set non-stop on", "set confirm off", "set width 0",
    "set style emoji off", // which GDB 17 puts before its errors
    "set sysroot /",       // these two spare each attach hundreds of file look-ups
    "set auto-load gdb-scripts off",
    "add-auto-load-scripts-directory /usr/share/gdb/auto-load", // libstdc++'s printers, for a GDB from
                                                                // elsewhere
    "add-auto-load-safe-path /usr/share/gdb/auto-load",
    "maint set internal-error corefile no", // not into the user's folder
    "set debuginfod enabled off",
    "set debug-file-directory", // the system's debug files cost 40 MB a GDB and show none of the user's code
    "set print frame-arguments none", "set print thread-events off", "set print inferior-events off",
    "set print symbol-loading off",
    "set max-value-size 1048576", // what is larger is read part by part
    "set print object on", "set print static-members off", "set max-completions 500",
    "set unwindonsignal on", // a call from `print` that crashes or is interrupted leaves no frames behind
    "handle all nostop noprint pass", "handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIGSYS stop",
    "handle SIGPIPE SIGXCPU SIGXFSZ stop",  // fatal unless the program expects them
    "handle SIGSTOP nostop noprint nopass", // a non-stop attach leaves stray ones behind
};

} // namespace

Gdb::Gdb(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
         Observer& observer)
    : events_(std::make_unique<EventDecoder>(observer)),
      connection_(std::make_unique<Connection>(
          loop, program, logFile,
          Connection::Listener{[this](const Value& event) { events_->decode(event); },
                               [&observer](const std::string& reason) { observer.gdbEnded(reason); }})) {
    for (const char* setting : firstSettings) {
        connection_->send(Command::console(setting));
    }
    connection_->send(Command("-enable-pretty-printing"));
    connection_->send(Command::console(fmt::format("skip -rfunction {}", standardLibraryPattern)));
}

Gdb::~Gdb() = default;

void Gdb::giveUpIfSuspended(io::Duration limit) {
    connection_->giveUpIfSuspended(limit);
}

void Gdb::kill() {
    connection_->kill();
}

} // namespace rankdbg::mi
