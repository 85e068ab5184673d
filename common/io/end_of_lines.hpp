// Ends the input of a session, which reads lines.
#pragma once

#include "io/streams.hpp"

#include <optional>

namespace rankdbg::io {

// Destroys the writer, if there is one, once all that was written has gone out.
inline void endLines(std::optional<Writer>& writer) {
    if (writer) {
        writer->onDrained = [&writer] { writer.reset(); };
        writer->write("\n"); // which the other end skips, but which makes sure of a last onDrained
    }
}

} // namespace rankdbg::io
