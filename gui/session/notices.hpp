// Which of the session's events the window's banner tells of, and in what words.
#pragma once

#include "client/job.hpp"

#include <QString>

namespace rankdbg::gui {

struct Notice {
    Severity severity = Severity::Info;
    QString message;
};

// The job already has the event. `live` is false for a saved report, and while the job starts or is ended.
std::vector<Notice> noticesFor(const Event& event, const client::Job& job, bool live);

} // namespace rankdbg::gui
