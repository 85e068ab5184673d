#include "gui/models/array_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/number_text.hpp"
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
    return slice.data.fortranOrder != slice.transposed ? column * slice.rows + row
                                                       : row * slice.columns + column;
}

bool isSound(const ArrayData& data) {
    const auto dimensions = data.shape.size();
    return (dimensions == 1 || dimensions == 2) && data.first.size() == dimensions &&
           data.step.size() == dimensions && data.shape.front() > 0 && data.shape.back() > 0 &&
           data.shape.front() * (dimensions == 2 ? data.shape.back() : 1) == std::ssize(data.values);
}

// Without a view, the section is its own whole.
ViewPlace placeOfSection(const ArraySection& section) {
    const auto& [dtype, shape, first, step, fortranOrder, values] = section.array;
    const auto& view = section.view;
    const bool sound =
        view && view->axes.size() == shape.size() && view->from.size() == view->whole.shape.size() &&
        view->whole.first.size() == view->from.size() && view->whole.step.size() == view->from.size() &&
        std::ranges::all_of(view->axes, [&](int axis) { return axis >= 0 && axis < std::ssize(view->from); });
    return sound ? *view
                 : ViewPlace{{dtype, shape, first, step, fortranOrder},
                             {0, 1},
                             std::vector<std::int64_t>(shape.size())};
}

void paintHeat(ArraySlice& slice, const ArraySlices& all, QRgb notFinite) {
    const int width = slice.flat() ? slice.rows : slice.columns;
    slice.heat = QImage(width, slice.flat() ? 1 : slice.rows, QImage::Format_RGB32);
    for (int at = 0; at < std::ssize(slice.numbers); ++at) {
        const double number = slice.numbers[at];
        slice.heat.setPixel(at % width, at / width,
                            std::isfinite(number) ? color::scale(all.fractionOf(number)).rgb() : notFinite);
    }
}

} // namespace

QString nameOfDimension(std::size_t dimension) {
    return QString::number(dimension + 1) +
           QStringList{"st", "nd", "rd"}.value(static_cast<qsizetype>(dimension), "th") + " index";
}

QString ArraySlice::textAt(int row, int column) const {
    return text(data.values[offsetOf(*this, row, column)]);
}

QString ArraySlice::subscripts(int row, int column) const {
    QStringList indices;
    for (std::size_t dimension = 0; dimension < place.from.size(); ++dimension) {
        indices.append(QString::number(dimension == inWhole(0) ? indexAt(0, row)
                                       : !flat() && dimension == inWhole(1)
                                           ? indexAt(1, column)
                                           : place.whole.first[dimension] +
                                                 place.from[dimension] * place.whole.step[dimension]));
    }
    return data.fortranOrder ? '(' + indices.join(',') + ')' : '[' + indices.join("][") + ']';
}

std::optional<QPoint> ArraySlice::cellOf(const std::vector<std::int64_t>& positions) const {
    QPoint cell;
    bool inside = positions.size() == place.from.size();
    for (std::size_t dimension = 0; inside && dimension < positions.size(); ++dimension) {
        const auto away = positions[dimension] - place.from[dimension];
        const int axis = dimension == inWhole(0) ? 0 : !flat() && dimension == inWhole(1) ? 1 : -1;
        if (axis < 0) {
            inside = away == 0;
            continue;
        }
        const auto at = away * place.whole.step[dimension] / data.step[inData(axis)];
        inside = away >= 0 && at < extent(axis);
        (axis == 0 ? cell.ry() : cell.rx()) = static_cast<int>(at);
    }
    return inside ? std::optional(cell) : std::nullopt;
}

double ArraySlices::fractionOf(double number) const {
    const auto measure = [this](double value) { return logarithmic ? std::log(std::abs(value)) : value / 2; };
    const double range = measure(most) - measure(least);
    return range > 0        ? std::clamp((measure(number) - measure(least)) / range, 0.0, 1.0)
           : number < least ? 0
           : number > most  ? 1
                            : 0.5;
}

ArraySlices prepareSlices(const Answers<ArraySection>& groups, const ArrayLook& look) {
    ArraySlices all{.least = HUGE_VAL, .most = -HUGE_VAL, .logarithmic = look.logarithmic};
    for (const auto& [ranks, answer] : groups) {
        if (!answer || !isSound(answer->array)) {
            continue;
        }
        auto& slice = all.slices.emplace_back(ArraySlice{ranks, answer->array, placeOfSection(*answer)});
        slice.transposed = look.transposed && !slice.flat();
        slice.rows = static_cast<int>(slice.data.shape[slice.inData(0)]);
        slice.columns = slice.flat() ? 1 : static_cast<int>(slice.data.shape[slice.inData(1)]);
        for (int at = 0; at < slice.rows * slice.columns; ++at) {
            const double number = slice.numbers.emplace_back(
                numberOf(slice.data.values[offsetOf(slice, at / slice.columns, at % slice.columns)]));
            all.anyNotFinite = all.anyNotFinite || !std::isfinite(number);
            if (std::isfinite(number) && (!look.logarithmic || number != 0)) {
                all.least = std::min(all.least, look.logarithmic ? std::abs(number) : number);
                all.most = std::max(all.most, look.logarithmic ? std::abs(number) : number);
            }
        }
    }
    if (all.least > all.most) {
        all.least = all.most = 0;
    }
    all.least = look.least.value_or(all.least);
    all.most = look.most.value_or(all.most);
    for (auto& slice : all.slices) {
        paintHeat(slice, all, look.notFinite);
    }
    return all;
}

void ArrayModel::show(std::shared_ptr<const ArraySlices> all, std::size_t which) {
    const auto* slice = &all->slices.at(which);
    const bool sameShape =
        slice_ != nullptr && slice_->rows == slice->rows && slice_->columns == slice->columns;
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
        return withFormat(exact(), NumberFormat::Shortest, slice_->data.dtype == "f8" ? "double" : "");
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
