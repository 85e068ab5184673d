#pragma once

#include "checks/sites.hpp"

#include <span>

namespace rankdbg::check {

constexpr Word pageSize = 4096;

// Fails rather than faults: the program may have freed the memory, or it may be a GPU's.
bool copyFrom(Word address, std::span<char> to);
bool isPageReadable(Word address, const Site& site);

} // namespace rankdbg::check
