#include "gui/models/thread_model.hpp"

#include "base/text.hpp"
#include "gui/session/wording.hpp"
#include "present/answer_text.hpp"

namespace rankdbg::gui {

void ThreadModel::show(const std::vector<ThreadGroup>& threads, const Backtrace& stack) {
    beginResetModel();
    clearRows();
    entries_.clear();
    if (threads.empty()) {
        addFrames(root, stack);
    }
    for (const auto& thread : threads) {
        const auto place = thread.frames.empty() ? Place() : thread.frames.front().place;
        const bool selected = thread.selected.value_or(false);
        const auto title = "Thread " + text(thread.threads);
        const auto id =
            addRow(root, {.cells = {selected ? title : title + ": " + text(place.function.value_or("??")),
                                    selected ? QString() : fileAndLine(place)},
                          .tip = title + " in " + text(describe(place)),
                          .bold = selected,
                          .muted = thread.helper.value_or(false)});
        entries_[id] = {place, parseInt(thread.threads)};
        if (selected) {
            addFrames(id, stack);
        }
    }
    endResetModel();
}

void ThreadModel::addFrames(RowId parent, const Backtrace& stack) {
    const auto& frames = stack.frames;
    for (int level = 0; level < std::ssize(frames); ++level) {
        const auto& place = frames[level].place;
        const auto id = addRow(
            parent,
            {.cells = {QString("#%1 ").arg(level) + text(place.function.value_or("??")), fileAndLine(place)},
             .tip = text(describe(place)),
             .bold = stack.level == level,
             .muted = frames[level].kind != FrameKind::User});
        entries_[id] = {.place = place, .depth = static_cast<int>(frames.size()) - 1 - level};
    }
}

const ThreadModel::Entry* ThreadModel::entryAt(const QModelIndex& index) const {
    const auto entry = entries_.find(index.internalId());
    return entry == entries_.end() ? nullptr : &entry->second;
}

} // namespace rankdbg::gui
