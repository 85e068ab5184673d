// Source files, read on the session's host so that a remote client sees the cluster's files.
#pragma once

#include "api/events.hpp"

namespace rankdbg::session {

// Lines `first` to `last`, as far as the file has them.
Result<SourceText> readSource(const std::string& path, int first, int last);

} // namespace rankdbg::session
