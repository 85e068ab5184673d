// Ties a stop to the finding that caused it, since a stop does not carry the finding's number.
#pragma once

#include "api/events.hpp"

namespace rankdbg::client {

inline bool isStopAt(const Stop& stop, const event::Finding& finding) {
    return stop.reason == StopReason::Check && stop.cause == finding.kind &&
           stop.place.line == finding.place.line;
}

} // namespace rankdbg::client
