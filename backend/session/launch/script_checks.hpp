// Why a script would not start. The system's own word for most of it is "No such file or directory".
#pragma once

#include "base/result.hpp"

#include <string>

namespace rankdbg::session {

// A file that is no script passes, unless `surelyScript` is set.
Result<> checkScript(const std::string& path, bool surelyScript);

} // namespace rankdbg::session
