#include "gui/docks/rank_map_layout.hpp"

namespace rankdbg::gui {

void RankMapLayout::setSections(const Groups<QString>& sections) {
    sections_.clear();
    for (const auto& [ranks, title] : sections) {
        if (!ranks.empty()) {
            sections_.push_back({title, RankRows(ranks)});
        }
    }
}

// Gives the height that it takes.
int RankMapLayout::layOut(int pitch, int width) {
    pitch_ = {pitch, std::min(pitch, 2 * lineHeight_ + 12)};
    columns_ = std::max((width - 2 * margin) / pitch, 1);
    columns_ -= columns_ > 16  ? columns_ % 8
                : columns_ > 4 ? columns_ % 2
                               : 0; // patterns in the ranks then line up
    int bottom = margin;
    for (auto& section : sections_) {
        section.top = bottom + (section.title.isEmpty() && perCell_ == 1 ? 0 : lineHeight_ + 1);
        bottom = section.top + (cellCount(section) + columns_ - 1) / columns_ * pitch_.height() + 2;
    }
    return bottom;
}

int RankMapLayout::arrange(QSize room, int lineHeight) {
    constexpr int largestPitch = 64;
    lineHeight_ = lineHeight;
    int most = 0;
    for (const auto& section : sections_) {
        most = std::max(most, section.rows.count());
    }
    perCell_ = 1;
    layOut(smallestPitch, room.width());
    const int cells = columns_ * std::max((room.height() - 2 * margin - lineHeight_) / smallestPitch, 1);
    while (most > cells * perCell_) {
        perCell_ *= 2;
    }
    int pitch = perCell_ > 1 ? 2 * smallestPitch : largestPitch;
    while (layOut(pitch, room.width()) > room.height() && pitch > smallestPitch) {
        pitch -= pitch > 2 * smallestPitch ? 2 : 1;
    }
    return layOut(pitch, room.width());
}

QRect RankMapLayout::areaOf(Cell cell) const {
    const int gap = pitch_.width() >= largePitch ? 4 : pitch_.width() > 2 * smallestPitch ? 2 : 1;
    return {margin + cell.index % columns_ * pitch_.width(),
            sections_[cell.section].top + cell.index / columns_ * pitch_.height(), pitch_.width() - gap,
            pitch_.height() - gap};
}

std::optional<RankMapLayout::Cell> RankMapLayout::cellOf(Rank rank) const {
    for (int number = 0; number < std::ssize(sections_); ++number) {
        if (const auto& rows = sections_[number].rows; rows.ranks().contains(rank)) {
            return Cell{number, rows.rowOf(rank) / perCell_};
        }
    }
    return std::nullopt;
}

RankMapLayout::Cell RankMapLayout::cellAt(const QPoint& point) const {
    const int y = point.y();
    const auto after = std::ranges::upper_bound(sections_, y + lineHeight_, {}, &Section::top);
    const int number = std::max(static_cast<int>(after - sections_.begin()) - 1, 0);
    const int row = std::max(y - sections_[number].top, 0) / pitch_.height();
    const int column = std::clamp((point.x() - margin) / pitch_.width(), 0, columns_ - 1);
    return {number, std::min(row * columns_ + column, cellCount(sections_[number]) - 1)};
}

RankSet RankMapLayout::ranksBetween(Cell from, Cell to) const {
    const auto [first, last] = std::minmax(from, to);
    std::vector<RankSet::Range> ranges;
    for (int number = first.section; number <= last.section; ++number) {
        const auto& rows = sections_[number].rows;
        const int top = number == first.section ? std::min(first.index * perCell_, rows.count() - 1) : 0;
        const int end =
            number == last.section ? std::min((last.index + 1) * perCell_, rows.count()) : rows.count();
        const auto part =
            RankSet::fromRanges({{rows.rankAt(top).value, rows.rankAt(end - 1).value}}) & rows.ranks();
        ranges.insert(ranges.end(), part.ranges().begin(), part.ranges().end());
    }
    return RankSet::fromRanges(std::move(ranges));
}

} // namespace rankdbg::gui
