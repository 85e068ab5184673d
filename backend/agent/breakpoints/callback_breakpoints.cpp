#include "agent/breakpoints/callback_breakpoints.hpp"

namespace rankdbg::agent {

void CallbackBreakpoints::acquire(const std::vector<std::string>& locations) {
    for (const auto& location : locations) {
        if (!entries_.contains(location)) {
            entries_.emplace(location,
                             Entry{others_.beginChange(), gdb_.breakpoints.insertCallback(location)});
        }
        ++entries_.at(location).users;
    }
}

void CallbackBreakpoints::release(const std::vector<std::string>& locations) {
    for (const auto& location : locations) {
        if (--entries_.at(location).users == 0) {
            remove(entries_.extract(location).mapped());
        }
    }
}

Task<> CallbackBreakpoints::remove(Entry entry) {
    if (const auto breakpoint = co_await entry.inserted) {
        gdb_.breakpoints.remove(breakpoint->number);
    }
}

} // namespace rankdbg::agent
