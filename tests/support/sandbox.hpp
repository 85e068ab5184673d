// A private folder and environment for one test's runs of rankdbg. Every process that they start carries
// the folder's name in its environment, which is how leftovers are found.
#pragma once

#include "io/process.hpp"

namespace rankdbg::test {

using Words = std::vector<std::string>;

extern const char* const sourceFolder;
extern const char* const buildFolder;

std::string product(const std::string& name); // in build/bin
std::string program(const std::string& name); // built from tests/programs
// "ring.c:12" for the line with the comment `mark: NAME`, in tests/programs or examples.
std::string mark(const std::string& file, const std::string& name);
// Polls a condition outside our event stream, such as the process table. False after 30 s.
bool eventually(const std::function<bool()>& condition);

struct Process {
    int pid = 0;
    std::string name;
};

class Sandbox {
public:
    // With a cluster's login prefix, commands run on its login node.
    explicit Sandbox(Words prefix = {});
    // Fails the test if a process is left, and kills it.
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    [[nodiscard]] const std::string& folder() const { return folder_; }
    // Writes an executable file into the folder, and gives its path.
    std::string write(const std::string& name, const std::string& text) const;
    [[nodiscard]] std::string read(const std::string& name) const;

    // A command that runs in the folder.
    [[nodiscard]] io::Launch command(const Words& argv) const;
    // Runs rankdbg to its end.
    [[nodiscard]] io::Captured rankdbg(Words arguments, const std::string& input = "") const;

    // As Debian 13's does, with no debugger near it.
    [[nodiscard]] bool mpirunCrashesOnMpmd() const;

    [[nodiscard]] std::vector<Process> processes() const;
    [[nodiscard]] std::vector<int> pidsOf(const std::string& name) const;
    // The names of the live processes, for a message.
    [[nodiscard]] Words leftovers() const;
    // The end of each GDB's dialogue, for a message.
    [[nodiscard]] std::string gdbLogs() const;

    std::map<std::string, std::optional<std::string>> environment;

private:
    Words prefix_;
    std::string folder_;
};

} // namespace rankdbg::test
