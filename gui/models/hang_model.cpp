#include "gui/models/hang_model.hpp"

#include "base/json_names.hpp"
#include "gui/look/icons.hpp"
#include "gui/session/wording.hpp"

namespace rankdbg::gui {
namespace {

QString peerOf(const QueueEntry& entry) {
    if (!entry.peer) {
        return {};
    }
    const auto* lead = entry.kind == QueueKind::Receive      ? "from "
                       : entry.kind == QueueKind::Collective ? "root "
                       : entry.kind == QueueKind::Recent     ? ""
                                                             : "to ";
    return lead + text(*entry.peer);
}

QString kindOf(const QueueEntry& entry) {
    const auto kind =
        entry.kind == QueueKind::Unreceived ? "Sent, not received" : capitalize(text(nameOf(entry.kind)));
    return entry.count > 1 ? kind + QString(" ×%L1").arg(entry.count) : kind;
}

} // namespace

HangModel::HangModel(Kind kind)
    : TreeModel(kind == Waits
                    ? QStringList{"Ranks", "Where", "Call", "What they do"}
                    : QStringList{"Ranks", "Where", "Kind", "Call", "Peer", "Tag", "Bytes", "Communicator"}) {
}

template <class T, class Describe>
void HangModel::fill(const Groups<T>& groups, Describe describe) {
    constexpr std::size_t mostRows = 500;
    beginResetModel();
    clearRows();
    entries_.clear();
    for (std::size_t at = 0; at < std::min(groups.size(), mostRows); ++at) {
        const auto& [ranks, value] = groups[at];
        Row row = describe(value);
        row.cells = QStringList{rankLabel(ranks), fileAndLine(value.place)} + row.cells;
        row.tip = capitalize(rankPhrase(ranks)) + '\n' + row.cells.mid(1).join("  ").trimmed();
        addRow(root, std::move(row));
        entries_.push_back({ranks, value.place});
    }
    if (groups.size() > mostRows) {
        addRow(root, {.cells = {"…", QString("%L1 more").arg(groups.size() - mostRows)}, .muted = true});
    }
    endResetModel();
}

void HangModel::show(const event::Diagnosis& diagnosis) {
    fill(diagnosis.groups, [](const Situation& situation) {
        const auto call = text(situation.call.value_or("")) +
                          (situation.arguments ? " (" + text(*situation.arguments) + ')' : QString());
        return Row{.cells = {call, text(situation.text)},
                   .icon = icon(situation.stuck      ? Glyph::Crashed
                                : situation.waitsFor ? Glyph::Waiting
                                                     : Glyph::Continue)};
    });
}

void HangModel::show(const event::Queues& queues) {
    fill(queues.groups, [](const QueueEntry& entry) {
        return Row{.cells = {kindOf(entry), text(entry.call), peerOf(entry), text(entry.tag.value_or("")),
                             entry.bytes ? QString("%L1").arg(*entry.bytes) : QString(),
                             text(entry.communicator.value_or(""))},
                   .icon = entry.kind == QueueKind::Unreceived ? icon(Glyph::Warning) : QIcon()};
    });
}

const Group<Place>* HangModel::entryAt(const QModelIndex& index) const {
    return index.isValid() && index.row() < std::ssize(entries_) ? &entries_[index.row()] : nullptr;
}

} // namespace rankdbg::gui
