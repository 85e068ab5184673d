// The two small languages of an editor's breakpoints: hit counts and log messages.
#pragma once

#include "base/result.hpp"
#include "dap/protocol/configuration.hpp"

namespace rankdbg::dap {

// Each rank counts its own hits.
struct HitCount {
    int passes = 0; // before the first stop
    bool once = false;
    bool repeats = false; // as many passes before each later stop
};
Result<HitCount> parseHitCount(std::string_view text);

// "step {n} of {steps}". There is one text more than there are expressions.
struct LogMessage {
    Words texts;
    Words expressions;

    // Takes what a tracepoint logged, such as "n = 1, steps = 12".
    [[nodiscard]] std::string fill(std::string_view logged) const;
};
Result<LogMessage> parseLogMessage(std::string_view text);

} // namespace rankdbg::dap
