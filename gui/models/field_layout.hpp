// How the ranks' arrays tile one field: where each rank's lies, and whether its halo is its neighbour's edge.
#pragma once

#include "gui/models/array_model.hpp"

#include <QLineF>

namespace rankdbg::gui {

// What the user has typed. Either text may be empty.
struct FieldChoice {
    std::string grid;      // "2x3": ranks along each dimension, in place of the Cartesian communicator's
    std::string halo;      // "2", "1,0" or "2:3,2:3"
    bool reversed = false; // the grid's dimensions go in the other order
};

struct FieldLayout {
    using Coordinates = std::vector<int>;

    ArrayData whole; // the field, without halos and values
    std::vector<int> axes;
    std::vector<std::int64_t> halo;                // as in ArrayView
    std::map<Rank, Coordinates> coordinates;       // of the ranks that have the array
    std::vector<std::vector<std::int64_t>> starts; // by dimension and coordinate, and last the field's end

    // The ranks that a plane passes through, and its positions within their arrays.
    [[nodiscard]] std::pair<RankSet, std::vector<std::int64_t>>
    cut(const std::vector<std::int64_t>& plane) const;
    // "2x3" and "2,2", as the user could type them.
    [[nodiscard]] QString gridText() const;
    [[nodiscard]] QString haloText() const;
};

// `bounds` are the answers to a view with `boundsOnly`.
Result<FieldLayout> layOutField(const FieldChoice& choice, const RankSet& ranks,
                                const Answers<GridPlace>& cartesian, const Answers<ArraySection>& bounds);

// Its coordinates count the field's elements: x across and y down.
struct Field {
    struct Tile {
        Rank rank;
        std::size_t slice = 0;
        QRectF area;
    };
    // A stretch of a border where the rank's halo is not what its neighbour has.
    struct Flaw {
        Rank rank;
        Rank neighbour;
        QLineF line;
        QPointF inwards;
        bool outerOnly = false; // the layer at the border agrees
    };

    QSizeF size;
    std::vector<Tile> tiles;
    std::vector<Flaw> flaws;
    int borders = 0; // the halos that were compared
};

Field stitch(const FieldLayout& layout, const ArraySlices& all);
// A sentence on the halos, or nothing if none was compared.
QString describeHalos(const Field& field);

} // namespace rankdbg::gui
