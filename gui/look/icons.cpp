#include "gui/look/icons.hpp"

#include "gui/look/colors.hpp"

#include <QIconEngine>
#include <QPainter>
#include <QPixmap>

namespace rankdbg::gui {
namespace {

using Points = QList<QPointF>;

// Draws on a grid of 16 by 16.
class IconPainter {
public:
    IconPainter(QPainter& painter, bool enabled) : painter_(&painter), enabled_(enabled) {}

    void line(QColor color, const Points& points, double width = 1.6) {
        stroke(color, width);
        painter_->drawPolyline(QPolygonF(points));
    }
    void shape(QColor color, const Points& points) {
        stroke(color, 1);
        painter_->setBrush(shade(color));
        painter_->drawPolygon(QPolygonF(points));
    }
    void box(QColor color, const QRectF& rect) { shape(color, QPolygonF(rect)); }
    void disc(QColor color, QPointF centre = {8, 8}, double radius = 5.5) {
        painter_->setPen(Qt::NoPen);
        painter_->setBrush(shade(color));
        painter_->drawEllipse(centre, radius, radius);
    }
    void arc(QColor color, const QRectF& rect, int from = 0, int degrees = 360) {
        stroke(color, 1.6);
        painter_->drawArc(rect, from * 16, degrees * 16);
    }

private:
    [[nodiscard]] QColor shade(QColor wanted) const {
        return enabled_ || wanted == color::paper ? wanted : color::mix(color::stale, color::window, 0.25);
    }
    void stroke(QColor color, double width) {
        painter_->setPen(QPen(shade(color), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    }

    QPainter* painter_;
    bool enabled_;
};

// The icons of the panels' own tools.
void drawTool(IconPainter pen, Glyph glyph) {
    switch (glyph) {
    case Glyph::Trace:
        pen.shape(color::accent,
                  {{3, 3.5}, {13, 3.5}, {13, 10.5}, {8, 10.5}, {5, 13.5}, {5, 10.5}, {3, 10.5}});
        break;
    case Glyph::Why:
        pen.line(color::stopped,
                 {{4, 2}, {12, 2}, {12, 4}, {4, 12}, {4, 14}, {12, 14}, {12, 12}, {4, 4}, {4, 2}}, 1.3);
        pen.shape(color::stopped, {{8, 10.5}, {10.5, 13.2}, {5.5, 13.2}});
        break;
    case Glyph::Hosts:
        for (const double top : {2.5, 9.0}) {
            pen.line(color::ink, QPolygonF(QRectF(2, top, 12, 4.5)), 1.1);
            pen.disc(color::running, {4.6, top + 2.25}, 1.1);
        }
        break;
    case Glyph::Zoom:
        pen.arc(color::ink, {2.3, 2.3, 8.6, 8.6});
        pen.line(color::ink, {{10, 10}, {13.8, 13.8}}, 1.9);
        break;
    case Glyph::List:
        for (const double y : {4.0, 8.0, 12.0}) {
            pen.disc(color::ink, {3, y}, 1.1);
            pen.line(color::ink, {{6.2, y}, {13.5, y}}, 1.3);
        }
        break;
    case Glyph::Merge:
        pen.line(color::ink, {{2, 3.5}, {5, 3.5}, {9, 8}, {14, 8}}, 1.4);
        pen.line(color::ink, {{2, 12.5}, {5, 12.5}, {9, 8}, {2, 8}}, 1.4);
        break;
    case Glyph::Group:
        pen.line(color::ink, {{2, 2}, {8, 2}, {14, 8}, {8, 14}, {2, 8}, {2, 2}}, 1.2);
        pen.disc(color::ink, {5.3, 5.3}, 1.2);
        break;
    case Glyph::Table:
        pen.line(color::ink, QPolygonF(QRectF(2, 2.5, 12, 11)), 1.1);
        pen.line(color::ink, {{2, 6}, {14, 6}, {14, 9.8}, {2, 9.8}}, 1.1);
        pen.line(color::ink, {{6, 2.5}, {6, 13.5}}, 1.1);
        break;
    case Glyph::Plot:
        pen.line(color::ink, {{2, 2}, {2, 14}, {14, 14}}, 1.1);
        pen.line(color::accent, {{4, 11}, {7, 5}, {10, 9}, {14, 3}});
        break;
    case Glyph::Heat:
        pen.box(color::scale(0.2), {2.5, 2.5, 5, 5});
        pen.box(color::scale(0.6), {8.5, 2.5, 5, 5});
        pen.box(color::scale(0.75), {2.5, 8.5, 5, 5});
        pen.box(color::scale(1), {8.5, 8.5, 5, 5});
        break;
    case Glyph::Save:
        pen.line(color::ink, {{2.5, 10}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10}}, 1.3);
        pen.line(color::accent, {{8, 2}, {8, 10}, {5, 7}, {8, 10}, {11, 7}});
        break;
    case Glyph::Back:
        pen.line(color::ink, {{10, 4}, {6, 8}, {10, 12}});
        break;
    case Glyph::Forward:
        pen.line(color::ink, {{6, 4}, {10, 8}, {6, 12}});
        break;
    case Glyph::File:
        pen.line(color::muted, {{3.5, 2}, {9.5, 2}, {12.5, 5}, {12.5, 14}, {3.5, 14}, {3.5, 2}}, 1.1);
        break;
    case Glyph::Field:
        pen.box(color::scale(0.55), {2.5, 2.5, 11, 11});
        pen.line(color::paper, {{8, 2.5}, {8, 13.5}}, 1);
        pen.line(color::paper, {{2.5, 8}, {13.5, 8}}, 1);
        break;
    case Glyph::Rows:
        pen.line(color::ink, {{2, 3.5}, {14, 3.5}}, 1.3);
        pen.line(color::ink, {{4, 3.5}, {4, 12.5}, {14, 12.5}}, 1.3);
        pen.line(color::ink, {{4, 8}, {14, 8}}, 1.3);
        break;
    case Glyph::Up:
        pen.line(color::ink, {{4, 10}, {8, 6}, {12, 10}});
        break;
    default:
        pen.line(color::ink, {{4, 6}, {8, 10}, {12, 6}});
    }
}

void draw(IconPainter pen, Glyph glyph) {
    const Points arrow({{2, 6}, {8, 6}, {8, 3}, {13.5, 8}, {8, 13}, {8, 10}, {2, 10}, {2, 6}});
    switch (glyph) {
    case Glyph::Application:
        pen.disc(color::accent, {4.3, 4.3}, 3.2);
        pen.disc(color::accent, {11.7, 4.3}, 3.2);
        pen.disc(color::accent, {4.3, 11.7}, 3.2);
        pen.disc(color::danger, {11.7, 11.7}, 3.2);
        break;
    case Glyph::Launch:
        pen.line(color::muted, QPolygonF(QRectF(1.5, 2.5, 13, 11)), 1.2);
        pen.shape(color::accent, {{6.2, 5.5}, {10.5, 8}, {6.2, 10.5}});
        break;
    case Glyph::Again:
        pen.arc(color::running, {3, 3.3, 10, 10}, 50, 290);
        pen.shape(color::running, {{13.3, 2.6}, {13.3, 6.3}, {9.6, 6.3}});
        break;
    case Glyph::Open:
        pen.line(color::muted, {{1.5, 3}, {6, 3}, {7.5, 5}, {14.5, 5}, {14.5, 13}, {1.5, 13}, {1.5, 3}}, 1.3);
        break;
    case Glyph::Continue:
        pen.shape(color::running, {{4, 3}, {13, 8}, {4, 13}});
        break;
    case Glyph::Pause:
        pen.box(color::stopped, {4.2, 3.5, 2, 9});
        pen.box(color::stopped, {9.8, 3.5, 2, 9});
        break;
    case Glyph::Next:
        pen.arc(color::accent, {2, 3.5, 11.5, 11}, 20, 155);
        pen.line(color::accent, {{13.9, 3.8}, {13.4, 7.8}, {9.6, 7}});
        pen.disc(color::ink, {7.8, 12}, 2);
        break;
    case Glyph::Step:
        pen.line(color::accent, {{8, 1.5}, {8, 8.5}});
        pen.line(color::accent, {{4.8, 5.6}, {8, 8.8}, {11.2, 5.6}});
        pen.disc(color::ink, {8, 13}, 2);
        break;
    case Glyph::Finish:
        pen.line(color::accent, {{8, 2}, {8, 9}});
        pen.line(color::accent, {{4.8, 4.9}, {8, 1.7}, {11.2, 4.9}});
        pen.disc(color::ink, {8, 13}, 2);
        break;
    case Glyph::End:
        pen.box(color::danger, {3.7, 3.7, 8.6, 8.6});
        break;
    case Glyph::Add:
        pen.line(color::ink, {{8, 3.5}, {8, 12.5}});
        [[fallthrough]];
    case Glyph::Remove:
        pen.line(color::ink, {{3.5, 8}, {12.5, 8}});
        break;
    case Glyph::Close:
        pen.line(color::muted, {{4, 4}, {12, 12}});
        pen.line(color::muted, {{12, 4}, {4, 12}});
        break;
    case Glyph::Float:
        pen.line(color::muted, QPolygonF(QRectF(4, 4, 8, 8)));
        break;
    case Glyph::Waiting:
        pen.arc(color::muted, {3, 3, 10, 10});
        pen.line(color::muted, {{8, 5.5}, {8, 8}, {10, 9}}, 1.2);
        break;
    case Glyph::Exited:
        pen.line(color::muted, {{3.5, 8.5}, {6.5, 11.5}, {12.5, 4.5}}, 1.8);
        break;
    case Glyph::Crashed:
        pen.disc(color::danger, {8, 8}, 7);
        pen.line(color::paper, {{5.4, 5.4}, {10.6, 10.6}});
        pen.line(color::paper, {{10.6, 5.4}, {5.4, 10.6}});
        break;
    case Glyph::Breakpoint:
        pen.disc(color::danger);
        break;
    case Glyph::SingleBreakpoint:
        pen.shape(color::danger, {{8, 2.2}, {13.8, 8}, {8, 13.8}, {2.2, 8}});
        break;
    case Glyph::ConditionalBreakpoint: // drawn over one of the others
        pen.line(color::paper, {{6, 6.7}, {10, 6.7}}, 1.2);
        pen.line(color::paper, {{6, 9.3}, {10, 9.3}}, 1.2);
        break;
    case Glyph::IdleBreakpoint:
        pen.arc(color::muted, {3.3, 3.3, 9.4, 9.4});
        break;
    case Glyph::Here:
        pen.shape(color::stopped, arrow);
        break;
    case Glyph::Elsewhere:
        pen.line(color::muted, arrow, 1.1);
        break;
    case Glyph::Info:
        pen.disc(color::accent, {8, 8}, 7);
        pen.disc(color::paper, {8, 4.7}, 1.1);
        pen.line(color::paper, {{8, 7.5}, {8, 11.5}});
        break;
    case Glyph::Warning:
        pen.shape(color::stopped, {{8, 1.8}, {14.8, 14}, {1.2, 14}});
        pen.line(color::paper, {{8, 6}, {8, 9.5}});
        pen.disc(color::paper, {8, 12}, 1);
        break;
    default:
        drawTool(pen, glyph);
    }
}

// Draws at the size that is asked for, so icons are sharp at any scale.
class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const double side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
        painter->scale(side / 16, side / 16);
        draw(IconPainter(*painter, mode != QIcon::Disabled), glyph_);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

private:
    Glyph glyph_;
};

} // namespace

QIcon icon(Glyph glyph) {
    return QIcon(new GlyphEngine(glyph));
}

} // namespace rankdbg::gui
