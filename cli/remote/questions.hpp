// ssh's questions to the user: passwords, codes and unknown host keys. ssh runs rankdbg as its SSH_ASKPASS,
// and that hands the question to the link over a socket. An answer is only ever in pipes and sockets.
#pragma once

#include "api/json.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"

namespace rankdbg::cli::remote {

// Set for ssh. It has the socket's name.
constexpr const char* askpassVariable = "RANKDBG_ASKPASS";

// The process that ssh runs. Gives the exit status.
int askpass(const std::string& socketName, const std::string& question);

class Questions {
public:
    // `tell` gets a Question, or a Notice for what needs no answer, such as "touch your key".
    Questions(io::Loop& loop, std::function<void(const Event&)> tell);

    void prepare(io::Launch& ssh) const;
    [[nodiscard]] bool awaits(int number) const { return asker_ && number == number_; }
    [[nodiscard]] bool awaitsAny() const { return awaits(number_); }
    void answer(std::string_view text);
    void drop() { asker_.reset(); }

private:
    void accept();

    std::function<void(const Event&)> tell_;
    std::string name_;
    io::Fd listener_;
    io::Watch watch_;
    io::Fd asker_;
    int number_ = 0;
};

} // namespace rankdbg::cli::remote
