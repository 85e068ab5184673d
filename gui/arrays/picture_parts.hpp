// What the pictures of arrays and of time draw alike.
#pragma once

#include "gui/models/array_model.hpp"

class QPainter;

namespace rankdbg::gui {

QString shortNumber(double number);
void paintCross(QPainter& painter, QPointF centre, const QColor& ink);
// Around the element that the user has jumped to.
void paintRing(QPainter& painter, const QRectF& area, const ArraySlice& slice, QPoint cell);
// Stretches that are not finite get crosses, so that they do not rest on colour, and one element among
// thousands is not lost between two pixels.
void paintHeatMap(QPainter& painter, const QRect& area, const ArraySlice& slice);
// The bar of colours with its ends, and the key for NaN, right of that area.
void paintColorScale(QPainter& painter, const QRect& beside, const ArraySlices& all);

} // namespace rankdbg::gui
