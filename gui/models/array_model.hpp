// The slices of an array that a few ranks gave, ready to draw, and one of them as a table.
#pragma once

#include "api/events.hpp"

#include <QAbstractTableModel>
#include <QImage>
#include <memory>

namespace rankdbg::gui {

// The first subscript runs down and the second across, in either language. One dimension is one column.
struct ArraySlice {
    RankSet ranks; // those whose slices are equal share one
    ArrayData data;
    int rows = 0;
    int columns = 0;
    std::vector<double> numbers; // row after row; a complex number's magnitude
    QImage heat;                 // a pixel for each; one dimension lies flat

    [[nodiscard]] bool flat() const { return data.shape.size() < 2; }
    [[nodiscard]] double number(int row, int column) const {
        return numbers[static_cast<std::size_t>(row) * columns + column];
    }
    [[nodiscard]] QString textAt(int row, int column) const;
    // The program's own index of a position along a dimension.
    [[nodiscard]] qint64 indexAt(int dimension, int position) const {
        return data.first[dimension] + position * data.step[dimension];
    }
    // "(2,0)" or "[2][0]".
    [[nodiscard]] QString subscripts(int row, int column) const;
};

struct ArraySlices {
    std::vector<ArraySlice> slices;
    double least = 0; // of the finite numbers of them all, so that ranks share a scale
    double most = 0;
    bool anyNotFinite = false;
};

// Its cost follows the elements: call it in the background.
ArraySlices prepareSlices(const Answers<ArraySection>& groups, QRgb notFinite);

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
