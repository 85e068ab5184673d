#include "session/launch/job_notes.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "rank_abi/handshake.hpp"

namespace rankdbg::session {

std::vector<std::string> JobNotes::files() const {
    return {contactFile_ + handshake::forwardingSuffix, contactFile_ + handshake::lostSuffix,
            contactFile_ + handshake::reachedSuffix};
}

Result<> JobNotes::beginRun(const std::vector<std::string>& variables) const {
    return io::writePrivateFile(contactFile_ + handshake::forwardingSuffix,
                                "-x " + join(variables, "\n-x ") + '\n')
        .and_then([this] { return io::writePrivateFile(contactFile_ + handshake::lostSuffix, ""); })
        .and_then([this] { return io::writePrivateFile(contactFile_ + handshake::reachedSuffix, ""); });
}

Result<> JobNotes::markDetached() const {
    return io::writePrivateFile(contactFile_ + handshake::detachedSuffix, "");
}

std::optional<std::string> JobNotes::whereLost() const {
    const auto note = io::readFile(contactFile_ + handshake::lostSuffix).value_or("");
    if (note.empty()) {
        return std::nullopt;
    }
    return "rankdbg's preload library was lost on the way. " + note +
           " Put `rankdbg-rank` directly before the program. A container must have rankdbg's folder at the "
           "same path.";
}

std::string JobNotes::howFar() const {
    const auto program = io::readFile(contactFile_ + handshake::reachedSuffix).value_or("");
    return program.empty()
               ? "No rank 0 is known to have loaded rankdbg's preload library, so the launcher may "
                 "not have passed on LD_PRELOAD and the RANKDBG_ variables."
               : "The last program of rank 0 that loaded rankdbg's preload library was " + program + '.';
}

} // namespace rankdbg::session
