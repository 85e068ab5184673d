#include "gui/models/array_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <cmath>

namespace rankdbg::gui {
namespace {

double numberOf(const std::string& value) {
    char* end = nullptr;
    if (!value.starts_with('(')) {
        return value == "true" ? 1 : std::strtod(value.c_str(), &end);
    }
    const double real = std::strtod(value.c_str() + 1, &end);
    return std::hypot(real, *end == ',' ? std::strtod(end + 1, &end) : 0);
}

std::size_t offsetOf(const ArraySlice& slice, std::size_t row, std::size_t column) {
    return slice.data.fortranOrder ? column * slice.rows + row : row * slice.columns + column;
}

bool isSound(const ArrayData& data) {
    const auto dimensions = data.shape.size();
    return (dimensions == 1 || dimensions == 2) && data.first.size() == dimensions &&
           data.step.size() == dimensions && data.shape.front() > 0 && data.shape.back() > 0 &&
           data.shape.front() * (dimensions == 2 ? data.shape.back() : 1) == std::ssize(data.values);
}

} // namespace

QString ArraySlice::textAt(int row, int column) const {
    return text(data.values[offsetOf(*this, row, column)]);
}

QString ArraySlice::subscripts(int row, int column) const {
    if (flat()) {
        return QString(data.fortranOrder ? "(%1)" : "[%1]").arg(indexAt(0, row));
    }
    return QString(data.fortranOrder ? "(%1,%2)" : "[%1][%2]").arg(indexAt(0, row)).arg(indexAt(1, column));
}

ArraySlices prepareSlices(const Answers<ArraySection>& groups, QRgb notFinite) {
    ArraySlices all{.least = HUGE_VAL, .most = -HUGE_VAL};
    for (const auto& [ranks, answer] : groups) {
        if (!answer || !isSound(answer->array)) {
            continue;
        }
        auto& slice = all.slices.emplace_back(ArraySlice{ranks, answer->array});
        slice.rows = static_cast<int>(slice.data.shape.front());
        slice.columns = slice.flat() ? 1 : static_cast<int>(slice.data.shape.back());
        for (int at = 0; at < slice.rows * slice.columns; ++at) {
            const double number =
                numberOf(slice.data.values[offsetOf(slice, at / slice.columns, at % slice.columns)]);
            slice.numbers.push_back(number);
            if (std::isfinite(number)) {
                all.least = std::min(all.least, number);
                all.most = std::max(all.most, number);
            } else {
                all.anyNotFinite = true;
            }
        }
    }
    if (all.least > all.most) {
        all.least = all.most = 0;
    }
    for (auto& slice : all.slices) {
        const int width = slice.flat() ? slice.rows : slice.columns;
        slice.heat = QImage(width, slice.flat() ? 1 : slice.rows, QImage::Format_RGB32);
        for (int at = 0; at < std::ssize(slice.numbers); ++at) {
            const double number = slice.numbers[at];
            slice.heat.setPixel(
                at % width, at / width,
                std::isfinite(number)
                    ? color::scale((number / 2 - all.least / 2) / (all.most / 2 - all.least / 2)).rgb()
                    : notFinite);
        }
    }
    return all;
}

void ArrayModel::show(std::shared_ptr<const ArraySlices> all, std::size_t which) {
    const auto* slice = &all->slices.at(which);
    const bool sameShape = slice_ != nullptr && slice_->data.shape == slice->data.shape;
    if (!sameShape) {
        beginResetModel();
    }
    all_ = std::move(all);
    slice_ = slice;
    if (!sameShape) {
        endResetModel();
        return;
    }
    Q_EMIT dataChanged(index(0, 0), index(slice->rows - 1, slice->columns - 1));
    Q_EMIT headerDataChanged(Qt::Vertical, 0, slice->rows - 1);
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, slice->columns - 1);
}

int ArrayModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || slice_ == nullptr ? 0 : slice_->rows;
}

int ArrayModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || slice_ == nullptr ? 0 : slice_->columns;
}

QVariant ArrayModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const double number = slice_->number(index.row(), index.column());
    const auto exact = [&] { return slice_->textAt(index.row(), index.column()); };
    switch (role) {
    case Qt::DisplayRole:
        if (std::isnan(number)) {
            return "NaN";
        }
        return slice_->data.dtype.starts_with('f') && !slice_->flat() ? QString::number(number, 'g', 6)
                                                                      : exact();
    case Qt::UserRole: // what is copied
        return exact();
    case Qt::ToolTipRole:
        return toolTip(slice_->subscripts(index.row(), index.column()) + " = " + exact());
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::BackgroundRole:
        return std::isfinite(number) ? QVariant() : color::mix(color::paper, color::notNumber, 0.3);
    default:
        return {};
    }
}

QVariant ArrayModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || slice_ == nullptr) {
        return {};
    }
    if (orientation == Qt::Horizontal && slice_->flat()) {
        return "Value";
    }
    return QString::number(slice_->indexAt(orientation == Qt::Vertical ? 0 : 1, section));
}

} // namespace rankdbg::gui
