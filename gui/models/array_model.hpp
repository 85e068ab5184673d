// The slices of an array that a few ranks gave, ready to draw, and one of them as a table.
#pragma once

#include "api/events.hpp"

#include <QAbstractTableModel>
#include <QImage>
#include <memory>

namespace rankdbg::gui {

// The first subscript runs down and the second across, in either language, unless the slice is transposed.
// One dimension is one column. An axis is 0 for down and 1 for across.
struct ArraySlice {
    RankSet ranks; // those whose slices are equal share one
    ArrayData data;
    ViewPlace place;
    bool transposed = false;
    int rows = 0;
    int columns = 0;
    std::vector<double> numbers; // row after row; a complex number's magnitude
    QImage heat;                 // a pixel for each; one dimension lies flat

    [[nodiscard]] bool flat() const { return data.shape.size() < 2; }
    [[nodiscard]] int extent(int axis) const { return axis == 0 ? rows : columns; }
    [[nodiscard]] double number(int row, int column) const {
        return numbers[static_cast<std::size_t>(row) * columns + column];
    }
    [[nodiscard]] QString textAt(int row, int column) const;
    // Which dimension of the data, and which of the whole array, runs along an axis.
    [[nodiscard]] std::size_t inData(int axis) const {
        return static_cast<std::size_t>(transposed ? 1 - axis : axis);
    }
    [[nodiscard]] std::size_t inWhole(int axis) const {
        return static_cast<std::size_t>(place.axes[inData(axis)]);
    }
    // The program's own index of a position along an axis.
    [[nodiscard]] qint64 indexAt(int axis, int position) const {
        return data.first[inData(axis)] + position * data.step[inData(axis)];
    }
    // "(2,0,7)" or "[2][0]", with the subscripts of the plane.
    [[nodiscard]] QString subscripts(int row, int column) const;
    // The column and row that are nearest to an element of the whole array. Nothing if that lies elsewhere.
    [[nodiscard]] std::optional<QPoint> cellOf(const std::vector<std::int64_t>& positions) const;
};

struct ArrayElement {
    int slice = 0;
    QPoint cell; // its column and row
};

// How the user wants numbers drawn.
struct ArrayLook {
    bool transposed = false;
    bool logarithmic = false; // of the magnitudes
    std::optional<double> least;
    std::optional<double> most;
    QRgb notFinite = 0;
};

struct ArraySlices {
    std::vector<ArraySlice> slices;
    double least = 0; // the ends of the scale that all ranks share
    double most = 0;
    bool logarithmic = false;
    bool anyNotFinite = false;

    // Where a finite number lies on the scale, from 0 to 1.
    [[nodiscard]] double fractionOf(double number) const;
};

// "1st index", counted from 0.
QString nameOfDimension(std::size_t dimension);
// Its cost follows the elements: call it in the background.
ArraySlices prepareSlices(const Answers<ArraySection>& groups, const ArrayLook& look);

class ArrayModel : public QAbstractTableModel {
public:
    void show(std::shared_ptr<const ArraySlices> all, std::size_t which);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const ArraySlices> all_;
    const ArraySlice* slice_ = nullptr;
};

} // namespace rankdbg::gui
