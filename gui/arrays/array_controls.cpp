#include "gui/arrays/array_controls.hpp"

#include "base/text.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QFormLayout>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <climits>
#include <cmath>
#include <span>

namespace rankdbg::gui {
namespace {

constexpr int firstPlaneRow = 2;

QWidget* sideBySide(const QList<QWidget*>& parts) {
    auto* row = controlRow(parts);
    row->layout()->setContentsMargins(0, 0, 0, 0);
    return row;
}

std::optional<double> limitIn(QLineEdit* field, std::optional<double> above) {
    bool readable = false;
    const double number =
        field->text().toLower().replace('d', 'e').toDouble(&readable); // as Fortran writes it too
    readable = readable && std::isfinite(number) && (!above || number > *above);
    setTone(field, readable || field->text().isEmpty() ? "" : "wrong");
    return readable ? std::optional(number) : std::nullopt;
}

} // namespace

ArrayControls::ArrayControls()
    : form_(new QFormLayout(new QWidget)),
      shape_(addText("arrayShape", "nx, ny; in C ny, nx",
                     "Extents for a flat array or a pointer, in the order of a declaration: in C the last "
                     "runs fastest. Each rank works them out for itself.",
                     true)),
      axes_(named(new QComboBox, "arrayAxes")),
      grid_(addText("fieldGrid", "2x3",
                    "The ranks along each dimension of the array. Without it, those of the program's "
                    "Cartesian communicator.",
                    false)),
      reversed_(
          addBox("fieldReversed", "Reversed", "The ranks are numbered along the other dimension first")),
      gridRow_(sideBySide({grid_, reversed_})),
      halo_(addText("fieldHalo", {},
                    "The layers to trim: 2; or 1,0 by dimension; or 2:3 for the low and the high end",
                    false)),
      least_(addText("colorLeast", "From", "The low end of the scale", false)),
      most_(addText("colorMost", "To", "The high end of the scale", false)),
      transposed_(addBox("transpose", "Transpose", "The first of the two indices runs across")),
      logarithmic_(addBox("logScale", "Log", "A logarithmic scale, of the magnitudes")) {
    auto* range = sideBySide({least_, most_});
    static_cast<QBoxLayout*>(range->layout())->setStretch(1, 1);
    form_->setContentsMargins(6, 4, 6, 2);
    form_->setVerticalSpacing(3);
    form_->addRow("Shape", shape_);
    form_->addRow("Show", axes_);
    form_->addRow("Grid", gridRow_);
    form_->addRow("Halo", halo_);
    form_->addRow("Scale", range);
    form_->addRow(sideBySide({transposed_, logarithmic_}));
    form_->setRowVisible(axes_, false);
    setField(false);
    setWidget(form_->parentWidget());
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    fitWidth();

    connect(axes_, &QComboBox::activated, this, [this] {
        const auto pair = axes_->currentData().toPoint();
        chosenAxes_ = {pair.x(), pair.y()};
        Q_EMIT changed(false);
    });
}

void ArrayControls::changeEvent(QEvent* change) {
    QScrollArea::changeEvent(change);
    if (change->type() == QEvent::FontChange) {
        fitWidth();
    }
}

void ArrayControls::fitWidth() {
    setFixedWidth(31 * fontMetrics().horizontalAdvance('0'));
}

QLineEdit* ArrayControls::addText(const char* name, const QString& hint, const QString& tip,
                                  bool otherElements) {
    auto* field = named(new QLineEdit, name);
    field->setPlaceholderText(hint);
    field->setToolTip(tip);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(field, &QLineEdit::editingFinished, this, [this, otherElements] {
        if (otherElements) {
            forgetPlane();
        }
        Q_EMIT changed(otherElements);
    });
    return field;
}

QCheckBox* ArrayControls::addBox(const char* name, const QString& title, const QString& tip) {
    auto* box = named(new QCheckBox(title), name);
    box->setToolTip(tip);
    connect(box, &QCheckBox::toggled, this, [this] { Q_EMIT changed(false); });
    return box;
}

void ArrayControls::addPlane() {
    const auto dimension = planes_.size();
    auto* slider = named(new QSlider(Qt::Horizontal), "plane");
    auto* index = named(new QSpinBox, "planeIndex");
    index->setKeyboardTracking(false);
    planes_.push_back({sideBySide({slider, index}), slider, index});
    form_->insertRow(firstPlaneRow + static_cast<int>(dimension),
                     nameOfDimension(dimension).section(' ', 0, 0), planes_.back().row);
    connect(slider, &QSlider::valueChanged, this, [this, dimension, index](int position) {
        const QSignalBlocker quiet(index);
        index->setValue(static_cast<int>(whole_.first.at(dimension) + position * whole_.step.at(dimension)));
        Q_EMIT changed(false);
    });
    connect(index, &QSpinBox::valueChanged, this, [this, dimension, slider](int value) {
        slider->setValue(static_cast<int>((value - whole_.first.at(dimension)) / whole_.step.at(dimension)));
    });
}

void ArrayControls::setField(bool field) {
    field_ = field;
    form_->setRowVisible(gridRow_, field);
    form_->setRowVisible(halo_, field);
}

void ArrayControls::forgetPlane() {
    const QSignalBlocker quiet(this);
    chosenAxes_.clear();
    choosePlane(std::vector<std::int64_t>(whole_.shape.size()));
}

void ArrayControls::choosePlane(const std::vector<std::int64_t>& positions) {
    const QSignalBlocker quiet(this);
    for (std::size_t dimension = 0; dimension < std::min(positions.size(), whole_.shape.size());
         ++dimension) {
        auto* slider = planes_[dimension].slider;
        slider->setMaximum(std::max(slider->maximum(),
                                    static_cast<int>(positions[dimension]))); // another rank may have more
        slider->setValue(static_cast<int>(positions[dimension]));
    }
}

void ArrayControls::offer(const ArrayReading& reading) {
    if (!reading.layout && reading.all.slices.empty()) {
        return;
    }
    const QSignalBlocker quiet(this);
    whole_ = reading.layout ? reading.layout->whole : reading.all.slices.front().place.whole;
    const auto& axes = reading.layout ? reading.layout->axes : reading.all.slices.front().place.axes;
    const auto dimensions = static_cast<int>(whole_.shape.size());
    for (const auto& slice :
         std::span(reading.all.slices).first(reading.layout ? 0 : reading.all.slices.size())) {
        for (std::size_t dimension = 0;
             dimension < std::min(whole_.shape.size(), slice.place.whole.shape.size()); ++dimension) {
            whole_.shape[dimension] = std::max(whole_.shape[dimension], slice.place.whole.shape[dimension]);
        }
    }
    while (std::ssize(planes_) < dimensions) {
        addPlane();
    }
    for (int dimension = 0; dimension < std::ssize(planes_); ++dimension) {
        const auto& [row, slider, index] = planes_[dimension];
        form_->setRowVisible(row, dimension < dimensions && std::ranges::count(axes, dimension) == 0);
        if (dimension < dimensions) {
            const auto last = static_cast<int>(std::min<std::int64_t>(whole_.shape[dimension] - 1, INT_MAX));
            const auto indexAt = [&](int position) {
                return static_cast<int>(whole_.first[dimension] + position * whole_.step[dimension]);
            };
            const QSignalBlocker still(index);
            slider->setMaximum(last);
            index->setRange(std::min(indexAt(0), indexAt(last)), std::max(indexAt(0), indexAt(last)));
            index->setSingleStep(static_cast<int>(std::abs(whole_.step[dimension])));
            index->setValue(indexAt(slider->value()));
        }
    }
    axes_->clear();
    for (int one = 0; one < dimensions; ++one) {
        for (int other = one + 1; other < dimensions; ++other) {
            axes_->addItem(nameOfDimension(one).section(' ', 0, 0) + " and " + nameOfDimension(other),
                           QPoint(one, other));
        }
    }
    axes_->setCurrentIndex(axes_->findData(QPoint(axes.front(), axes.back())));
    form_->setRowVisible(axes_, dimensions > 2);
    if (reading.layout) {
        grid_->setPlaceholderText(reading.layout->gridText());
        halo_->setPlaceholderText(reading.layout->haloText());
    }
}

void ArrayControls::fill(ArrayQuery& query) const {
    const auto shape = shape_->text().trimmed().toStdString();
    for (const auto extent : shape.empty() ? std::vector<std::string_view>() : splitOutside(shape, ',')) {
        query.view.shape.emplace_back(extent);
    }
    query.view.axes = chosenAxes_;
    const auto shown = axes_->currentData().toPoint();
    for (int dimension = 0; whole_.shape.size() > 2 && dimension < std::ssize(whole_.shape); ++dimension) {
        query.view.from.push_back(
            dimension == shown.x() || dimension == shown.y() ? 0 : planes_[dimension].slider->value());
    }
    const auto floor = logarithmic_->isChecked() ? std::optional(0.0) : std::nullopt;
    const auto least = limitIn(least_, floor);
    query.look = {transposed_->isChecked(), logarithmic_->isChecked(), least,
                  limitIn(most_, least ? least : floor), color::notNumber.rgb()};
    if (field_) {
        query.field = {grid_->text().toStdString(), halo_->text().toStdString(), reversed_->isChecked()};
    }
}

} // namespace rankdbg::gui
