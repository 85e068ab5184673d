#include "agent/stack/unwinding.hpp"

namespace rankdbg::agent {

Task<> readLibraries(mi::Gdb& gdb, Libraries& libraries, mi::ThreadId thread, std::optional<int> count) {
    auto paths = libraries.unread(count);
    if (!paths.empty()) {
        co_await gdb.processes.readLibraries(thread, paths);
        libraries.markRead(paths);
    }
}

Task<Result<std::vector<mi::CodePoint>>> unwind(mi::Gdb& gdb, Libraries& libraries, mi::ThreadId thread) {
    for (;;) {
        auto points = co_await gdb.frames.stack(thread, Stack::limit);
        // Only the first is certain: the frames beyond it are guesses.
        std::vector<std::string> paths;
        for (std::size_t i = 0; points && paths.empty() && i < points->size(); ++i) {
            paths = libraries.unreadAt((*points)[i].address);
        }
        paths = points ? paths : libraries.unread({});
        if (paths.empty()) {
            co_return points;
        }
        co_await gdb.processes.readLibraries(thread, paths);
        libraries.markRead(paths);
    }
}

} // namespace rankdbg::agent
