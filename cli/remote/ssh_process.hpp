// One run of ssh.
#pragma once

#include "io/process.hpp"
#include "io/streams.hpp"

namespace rankdbg::cli::remote {

class SshProcess {
public:
    SshProcess(io::Loop& loop, io::Reader::OnData onOutput, std::function<void(int status)> onExit)
        : loop_(loop), onOutput_(std::move(onOutput)), onExit_(std::move(onExit)) {}

    // If `quiet`, its standard error is kept for lastComplaint() and not shown.
    Result<> start(io::Launch launch, bool quiet);
    [[nodiscard]] const std::string& lastComplaint() const { return lastComplaint_; }
    void write(std::string_view bytes);
    // Once all that was written has gone out.
    void closeInput();
    // With the helpers that it has started: a jump host's ssh, or a question that waits.
    void kill() const;

private:
    io::Loop& loop_;
    io::Reader::OnData onOutput_;
    std::function<void(int)> onExit_;
    std::optional<int> pid_;
    std::optional<io::Writer> input_;
    std::optional<io::Reader> output_;
    std::optional<io::Reader> errors_;
    std::string complaint_;
    std::string lastComplaint_;
};

} // namespace rankdbg::cli::remote
