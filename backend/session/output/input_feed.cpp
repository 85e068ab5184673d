#include "session/output/input_feed.hpp"

namespace rankdbg::session {

void InputFeed::start(int descriptor) {
    const auto end = [this] {
        ended_ = true;
        nodes_.tellSupervisor(wire::down::Input{.end = true});
    };
    if (ended_) {
        end();
    } else if (reader_) {
        reader_->resume();
    } else {
        const auto forward = [this](std::string_view bytes) {
            nodes_.tellSupervisor(wire::down::Input{std::string(bytes)});
            reader_->pause();
        };
        reader_.emplace(loop_, io::duplicate(descriptor), forward, end);
    }
}

void InputFeed::taken() {
    if (reader_) {
        reader_->resume();
    }
}

} // namespace rankdbg::session
