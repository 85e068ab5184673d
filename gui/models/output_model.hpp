// The job's last lines of output, each with its ranks. Lines are bounded in number and in length.
#pragma once

#include "api/events.hpp"

#include <QAbstractTableModel>
#include <QSortFilterProxyModel>
#include <deque>
#include <memory>

namespace rankdbg::gui {

class OutputModel : public QAbstractTableModel {
public:
    enum Column { Ranks, Text, ColumnCount };
    static constexpr int mostLines = 10'000;
    static constexpr qsizetype longestLine = 1'000;

    // Views learn of what was appended at the next flush, so that a flood costs them one update.
    void append(const event::Output& output);
    void append(const event::Trace& trace);
    void flush();
    void clear();

    // Without ranks, every rank's lines match, and the launcher's.
    [[nodiscard]] bool matches(int row, const std::optional<RankSet>& ranks, const QString& part) const;
    [[nodiscard]] qint64 droppedLines() const { return dropped_; }
    [[nodiscard]] qsizetype widestLine() const { return widest_; }
    [[nodiscard]] qsizetype widestLabel() const { return widestLabel_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Line {
        QString ranks;
        Stream stream = Stream::Stdout;
        std::shared_ptr<const RankSet> writers;
        QString text;
    };

    std::deque<Line> lines_;
    int shown_ = 0;      // how many of them the views know
    qint64 dropped_ = 0; // how many came before them
    qint64 grown_ = -1;  // the first line that has grown since the last flush
    qsizetype widest_ = 0;
    qsizetype widestLabel_ = 0;
    // For each writer, its line that has no newline yet, counted from the first line ever.
    std::map<std::pair<std::string, Stream>, qint64> unfinished_;
};

class OutputFilter : public QSortFilterProxyModel {
public:
    explicit OutputFilter(OutputModel* lines) : QSortFilterProxyModel(lines), lines_(lines) {
        setSourceModel(lines);
    }

    void narrow(std::optional<RankSet> ranks, const QString& part) {
        ranks_ = std::move(ranks);
        part_ = part;
        invalidate(); // row by row it would take quadratic time
    }

protected:
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
        return lines_->matches(row, ranks_, part_);
    }

private:
    const OutputModel* lines_;
    std::optional<RankSet> ranks_;
    QString part_;
};

} // namespace rankdbg::gui
