#include "cli/remote/ssh_process.hpp"

#include "io/end_of_lines.hpp"

#include <csignal>
#include <unistd.h>

namespace rankdbg::cli::remote {

Result<> SshProcess::start(io::Launch launch, bool quiet) {
    auto in = io::makePipe();
    auto out = io::makePipe();
    auto err = io::makePipe();
    launch.descriptors = {
        {0, in.read.get()}, {1, out.write.get()}, {2, quiet ? err.write.get() : STDERR_FILENO}};
    return io::spawn(launch).map([&](int pid) {
        pid_ = pid;
        input_.emplace(loop_, std::move(in.write));
        output_.emplace(loop_, std::move(out.read), onOutput_, nullptr);
        errors_.emplace(
            loop_, std::move(err.read), [this](std::string_view bytes) { complaint_ += bytes; }, nullptr);
        // Not the end of its output, which the master of a shared connection may hold open.
        loop_.onChildExit(pid, [this](int status) {
            constexpr int sshFailed = 255;
            pid_.reset();
            input_.reset();
            output_->drain();
            output_.reset();
            errors_->drain();
            lastComplaint_ = complaint_.empty() ? lastComplaint_ : std::exchange(complaint_, {});
            onExit_(io::exitOf(status).code.value_or(sshFailed));
        });
    });
}

void SshProcess::write(std::string_view bytes) {
    if (input_) {
        input_->write(bytes);
    }
}

void SshProcess::closeInput() {
    io::endLines(input_);
}

void SshProcess::kill() const {
    if (pid_) {
        ::kill(-*pid_, SIGKILL);
    }
}

} // namespace rankdbg::cli::remote
