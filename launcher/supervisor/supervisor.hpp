// The command that a job runs. It starts the launch line only when the session says so, and ends
// everything below it when the session is gone. So a job that starts after its session died ends at once.
#pragma once

#include "io/process.hpp"
#include "io/streams.hpp"
#include "wire/channel.hpp"

#include <array>

namespace rankdbg::launcher {

class Supervisor {
public:
    Supervisor(io::Loop& loop, const wire::Contact& contact, std::string contactFile);

    // The task ends when nothing of the job is left, and gives this program's exit status.
    [[nodiscard]] Task<int> finished() const { return finished_.task(); }

private:
    void obey(wire::Down message);
    Task<> run(wire::down::Run run);
    void startLauncher(const wire::down::Run& run);
    void launcherEnded(int pid, int status);
    void forward(Stream stream, std::string_view bytes);
    void setCongested(bool congested);
    void detach();
    Task<> end(int status);
    Task<> endProcesses();

    io::Loop& loop_;
    std::string contactFile_;
    wire::Channel channel_;
    Promise<int> finished_;
    std::array<std::optional<io::Reader>, 2> output_;
    std::optional<io::Writer> input_;
    std::optional<int> launcher_;
    bool hasOutputFile_ = false;
    bool ending_ = false;
    bool detached_ = false;
};

} // namespace rankdbg::launcher
