#pragma once

#include "base/rank_set.hpp"

namespace rankdbg::client {

inline RankSet ranks(std::string_view text) {
    return RankSet::parse(text).value();
}

} // namespace rankdbg::client
