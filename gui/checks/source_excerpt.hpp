// A few lines of source around one place, below a title that leads there.
#pragma once

#include "gui/session/session.hpp"

#include <QWidget>

namespace rankdbg::gui {

class SourceExcerpt : public QWidget {
    Q_OBJECT
public:
    // Its role is such as "caught" or "sent".
    SourceExcerpt(Session& session, const RelatedPlace& end);

Q_SIGNALS:
    void chosen(const rankdbg::Place& place, const rankdbg::RankSet& ranks);
};

} // namespace rankdbg::gui
