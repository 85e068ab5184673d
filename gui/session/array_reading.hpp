// Asks the ranks for what the picture of one array needs, and prepares it in the background.
#pragma once

#include "gui/models/field_layout.hpp"
#include "gui/session/session.hpp"

namespace rankdbg::gui {

struct ArrayQuery {
    std::string expression;
    RankSet ranks;
    ArrayView view; // in a field its positions are those of the whole field
    int most = 0;   // numbers, over all the ranks
    ArrayLook look;
    std::optional<FieldChoice> field;
};

struct ArrayReading {
    ArraySlices all;
    std::optional<FieldLayout> layout;
    Field field;
    QString failure; // of all ranks, or of some
};

// There is no answer once `receiver` or the session is gone.
void readArray(Session& session, const ArrayQuery& query, QObject* receiver,
               const std::function<void(const std::shared_ptr<const ArrayReading>&)>& done);

} // namespace rankdbg::gui
