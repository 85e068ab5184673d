// Works out which rank each core file is of, and whether the files on disk are still the ones that ran.
#pragma once

#include "session/options.hpp"
#include "wire/contact.hpp"

namespace rankdbg::session {

// A core that cannot be used is left out with a warning. It fails if none is left.
Result<std::vector<wire::Core>> listCores(const std::string& program, const std::vector<std::string>& paths,
                                          const Emit& emit);

} // namespace rankdbg::session
