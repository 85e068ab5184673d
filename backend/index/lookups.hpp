// The answers to the commands that browse a program. They read source files, so they can take long.
#pragma once

#include "api/commands/browsing.hpp"
#include "index/program_index.hpp"

namespace rankdbg::index {

reply::Files answer(const ProgramIndex& index, const command::ListFiles& asked, const Stop& stop);
reply::Symbols answer(const ProgramIndex& index, const command::FindSymbols& asked, const Stop& stop);
reply::Symbols answer(const ProgramIndex& index, const command::ListOutline& asked, const Stop& stop);
reply::Symbols answer(const ProgramIndex& index, const command::ListGlobals& asked, const Stop& stop);
// definitions.cpp
reply::Symbols answer(const ProgramIndex& index, const command::FindDefinition& asked, const Stop& stop);
// text_search.cpp
reply::Matches answer(const ProgramIndex& index, const command::SearchSources& asked, const Stop& stop);

// Nothing unless the path leads to a regular file that can be read: a pipe would never end.
std::optional<std::string> textOf(const std::string& path);

} // namespace rankdbg::index
