// Every breakpoint that the editor knows, with the session's that stands for it and what the editor was told.
#pragma once

#include "dap/breakpoints/breakpoint_syntax.hpp"
#include "dap/editor_channel.hpp"
#include "dap/sources.hpp"

#include <memory>

namespace rankdbg::dap {

// One of the editor's lists.
struct BreakpointList {
    enum class Of { Lines, Functions, Data, Throws };
    Of kind = Of::Lines;
    Source source;

    [[nodiscard]] bool isSame(const BreakpointList& other) const {
        return kind == other.kind && source.path == other.source.path &&
               (source.path || source.sourceReference == other.source.sourceReference);
    }
};

class BreakpointTable {
public:
    struct Entry {
        BreakpointList list;
        WantedBreakpoint wanted;
        Breakpoint state;
        Breakpoint told;
        std::optional<BreakpointId> number;
        HitCount hits;
        std::optional<LogMessage> log;
        bool fromConsole = false; // the editor knows only its line

        // `reason` is the protocol's "pending" or "failed".
        void setUnverified(const char* reason, std::string message) {
            state = {.id = state.id, .message = std::move(message), .reason = reason};
        }
    };
    // Shared, since an entry may be removed while a request waits to set it.
    using Entries = std::vector<std::shared_ptr<Entry>>;

    BreakpointTable(EditorChannel& editor, Sources& sources) : editor_(editor), sources_(sources) {}

    // Gives the entry its id.
    std::shared_ptr<Entry> add(Entry entry);
    void remove(const std::shared_ptr<Entry>& entry) { std::erase(entries_, entry); }
    [[nodiscard]] const Entries& entries() const { return entries_; }
    [[nodiscard]] const Entry* find(std::optional<BreakpointId> number) const;

    void update(Entry& entry, const BreakpointInfo& info);
    // Takes the session's whole list.
    void update(const std::vector<BreakpointInfo>& inSession);
    // Tells the editor of those that have changed.
    void announce();

private:
    EditorChannel& editor_;
    Sources& sources_;
    Entries entries_;
    int lastId_ = 0;
};

} // namespace rankdbg::dap
