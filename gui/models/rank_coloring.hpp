// Sorts the ranks into the few classes that the map draws, and lists those as its legend.
#pragma once

#include "client/job.hpp"
#include "client/watch_table.hpp"
#include "gui/look/icons.hpp"
#include "gui/models/tree_model.hpp"

#include <QColor>

namespace rankdbg::gui {

// What tells a state without colour, even in a cell of a few pixels.
enum class Shape { Square, Round, Hollow, Cross };

struct RankClass {
    QString label;
    QColor color;
    Shape shape = Shape::Square;
    std::optional<Glyph> glyph; // a large cell shows this, or else the tag
    QString tag;
    Place place;
    RankSet ranks;
    int count = 0;
};

struct RankColoring {
    std::vector<RankClass> classes;
    std::vector<int> classOf; // by rank; -1 for one that is not debugged

    // Which of two classes a cell of many ranks shows: a failure, or else the rarer.
    [[nodiscard]] bool outweighs(int one, int other) const;
};

RankColoring colorByState(const client::Job& job);
RankColoring colorByPlace(const client::Job& job);
RankColoring colorByWatch(const client::Job& job, const client::WatchColumn& column);

Glyph glyphOf(const client::RunState& status);
void paintMark(QPainter& painter, const QRectF& area, const RankClass& kind);

class LegendModel : public TreeModel {
public:
    LegendModel() : TreeModel({"Class", "Ranks"}) {}
    // Row for class, as far as it lists them.
    void show(const RankColoring& coloring);
};

} // namespace rankdbg::gui
