// The choices beside the pictures of arrays: the shape, the plane, the grid of a field, and the colours.
#pragma once

#include "gui/session/array_reading.hpp"

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QSlider;
class QSpinBox;

namespace rankdbg::gui {

class ArrayControls : public QScrollArea {
    Q_OBJECT
public:
    ArrayControls();

    // Sets all of the query but its expression, its ranks and its size.
    void fill(ArrayQuery& query) const;
    // Offers the planes of what was read.
    void offer(const ArrayReading& reading);
    void setField(bool field);
    // For another array.
    void forgetPlane();
    void choosePlane(const std::vector<std::int64_t>& positions);

Q_SIGNALS:
    void changed(bool otherElements);

protected:
    void changeEvent(QEvent* change) override;

private:
    struct Plane {
        QWidget* row;
        QSlider* slider; // counts positions
        QSpinBox* index;
    };

    QLineEdit* addText(const char* name, const QString& hint, const QString& tip, bool otherElements);
    QCheckBox* addBox(const char* name, const QString& title, const QString& tip);
    void addPlane();
    void fitWidth();

    QFormLayout* form_;
    QLineEdit* shape_;
    QComboBox* axes_;
    std::vector<Plane> planes_; // by dimension
    QLineEdit* grid_;
    QCheckBox* reversed_;
    QWidget* gridRow_;
    QLineEdit* halo_;
    QLineEdit* least_;
    QLineEdit* most_;
    QCheckBox* transposed_;
    QCheckBox* logarithmic_;
    ArrayData whole_;
    std::vector<int> chosenAxes_; // none until the user chooses
    bool field_ = false;
};

} // namespace rankdbg::gui
