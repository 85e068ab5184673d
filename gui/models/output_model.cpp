#include "gui/models/output_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <QRegularExpression>

namespace rankdbg::gui {
namespace {

// Drops a terminal's colour codes and control characters, which a table would draw as boxes.
QString printable(std::string_view raw) {
    static const QRegularExpression controls(R"(\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f])");
    if (std::ranges::none_of(raw, [](unsigned char c) { return c < ' ' || c == 0x7f; })) {
        return text(raw);
    }
    return text(raw).remove(controls).replace('\t', "    ");
}

} // namespace

void OutputModel::append(const event::Output& output) {
    const std::pair writer{output.ranks.toString(), output.stream};
    const auto label = output.ranks.empty() ? "job" : rankLabel(output.ranks);
    widestLabel_ = std::max(widestLabel_, label.size() + 3); // with its brackets and mark
    const auto writers = std::make_shared<const RankSet>(output.ranks);
    for (std::string_view rest = output.text; !rest.empty();) {
        const auto newline = rest.find('\n');
        const auto open = unfinished_.extract(writer);
        auto row = open ? open.mapped() - dropped_ : -1;
        if (row < 0) {
            row = std::ssize(lines_);
            lines_.push_back({label, output.stream, writers});
        } else if (grown_ < 0 || row < grown_) {
            grown_ = row;
        }
        auto& line = lines_.at(row).text;
        line = shorten(line + printable(rest.substr(0, newline)), longestLine);
        widest_ = std::max(widest_, line.size());
        if (newline == std::string_view::npos) {
            unfinished_[writer] = row + dropped_;
            break;
        }
        rest.remove_prefix(newline + 1);
    }
}

void OutputModel::append(const event::Trace& trace) {
    constexpr std::size_t mostGroups = 64;
    const auto lead =
        "trace " + std::to_string(trace.number.value) + ", hit " + std::to_string(trace.hit) + ": ";
    for (std::size_t at = 0; at < std::min(trace.groups.size(), mostGroups); ++at) {
        const auto& [ranks, answer] = trace.groups[at];
        const auto label = rankLabel(ranks);
        auto line = shorten(printable(lead + (answer ? answer->value : answer.error().message)), longestLine);
        if (at + 1 == mostGroups && trace.groups.size() > mostGroups) {
            line += QString(" (and %L1 more values on other ranks)").arg(trace.groups.size() - mostGroups);
        }
        widestLabel_ = std::max(widestLabel_, label.size() + 3);
        widest_ = std::max(widest_, line.size());
        lines_.push_back({label, Stream::Stdout, std::make_shared<const RankSet>(ranks), line});
    }
}

bool OutputModel::matches(int row, const std::optional<RankSet>& ranks, const QString& part) const {
    const auto& line = lines_.at(row);
    return (!ranks || ranks->intersects(*line.writers)) && line.text.contains(part, Qt::CaseInsensitive);
}

void OutputModel::flush() {
    const auto excess = static_cast<int>(std::max<qint64>(std::ssize(lines_) - mostLines, 0));
    const int removed = std::min(excess, shown_);
    if (removed > 0) {
        beginRemoveRows({}, 0, removed - 1);
    }
    lines_.erase(lines_.begin(), lines_.begin() + excess);
    dropped_ += excess;
    shown_ -= removed;
    if (removed > 0) {
        endRemoveRows();
    }
    const auto grown = std::exchange(grown_, -1);
    if (const auto first = static_cast<int>(std::max<qint64>(grown - excess, 0));
        grown >= 0 && first < shown_) {
        Q_EMIT dataChanged(index(first, Text), index(shown_ - 1, Text));
    }
    if (const auto count = static_cast<int>(lines_.size()); count > shown_) {
        beginInsertRows({}, shown_, count - 1);
        shown_ = count;
        endInsertRows();
    }
}

void OutputModel::clear() {
    beginResetModel();
    lines_.clear();
    unfinished_.clear();
    shown_ = 0;
    grown_ = -1;
    dropped_ = widest_ = widestLabel_ = 0;
    endResetModel();
}

int OutputModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : shown_;
}

int OutputModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant OutputModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto& line = lines_.at(index.row());
    const bool label = index.column() == Ranks;
    const bool error = line.stream == Stream::Stderr;
    if (role == Qt::DisplayRole) {
        return label ? '[' + line.ranks + (error ? "]!" : "] ") : line.text;
    }
    if (role == Qt::ForegroundRole && (label || error)) {
        return error ? color::danger : color::muted;
    }
    if (role == Qt::TextAlignmentRole && label) {
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    }
    if (role == Qt::ToolTipRole && label) {
        return toolTip((error ? "Standard error of " : "Standard output of ") +
                       (line.ranks == "job" ? "the launcher or a script" : "rank " + line.ranks));
    }
    return {};
}

} // namespace rankdbg::gui
