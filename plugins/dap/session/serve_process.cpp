#include "dap/session/serve_process.hpp"

#include "io/end_of_lines.hpp"
#include "io/process.hpp"

namespace rankdbg::dap {

ServeProcess::ServeProcess(io::Loop& loop, Listener listener)
    : loop_(loop), listener_(std::move(listener)), complaints_(listener_.onComplaint) {}

Result<> ServeProcess::open(const Words& command) {
    auto in = io::makePipe();
    auto out = io::makePipe();
    auto err = io::makePipe();
    // In a session of its own: an editor that kills our process group must leave it time to cancel the job.
    const auto pid = io::spawn(
        {.argv = command, .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {2, err.write.get()}}});
    if (!pid) {
        return fail(pid.error());
    }
    open_ = true;

    input_.emplace(loop_, std::move(in.write));
    output_.emplace(
        loop_, std::move(out.read), [this](std::string_view bytes) { handOver(decoder_.feed(bytes)); },
        nullptr);
    errors_.emplace(
        loop_, std::move(err.read), [this](std::string_view bytes) { complaints_.feed(bytes); }, nullptr);
    // Not the end of its output, which an ssh master process may hold open.
    loop_.onChildExit(*pid, [this](int status) { closed(io::exitOf(status)); });
    return {};
}

void ServeProcess::write(std::string_view bytes) {
    if (input_) {
        input_->write(bytes);
    }
}

void ServeProcess::closeInput() {
    io::endLines(input_);
}

void ServeProcess::handOver(std::vector<client::DecodedEvent> events) const {
    for (auto& decoded : events) {
        listener_.onEvent(std::move(decoded.event));
    }
}

void ServeProcess::closed(const Exit& exit) {
    input_.reset();
    output_->drain();
    errors_->drain();
    handOver(decoder_.finish());
    complaints_.finish();
    output_.reset();
    errors_.reset();
    open_ = false;
    listener_.onClosed(exit);
}

} // namespace rankdbg::dap
