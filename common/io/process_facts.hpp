// What /proc says of another process. A process that is gone or out of reach gives nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rankdbg::io {

using Settings = std::map<std::string, std::string>;

bool isOurs(int pid);
std::vector<std::string> commandLineOf(int pid);
// As it was when the process started.
Settings environmentOf(int pid);
// "stack size" gives "8388608 bytes (hard limit unlimited)".
Settings limitsOf(int pid);

struct Region {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::string rights; // such as "rw-p"
    std::string name;   // a path, or such as "[stack]", or empty
};
// All its mappings, by address.
std::vector<Region> regionsOf(int pid);

// A process in a PID namespace of its own knows its threads by other ids than we do.
bool hasOwnPids(int pid);
int innerThreadId(int pid, int outer);
// 0 if the thread has ended.
int outerThreadId(int pid, int inner);

// The fields of FOLDER/stat that follow the name, for a process's or thread's folder. The first is the state.
std::vector<std::string> statFieldsIn(const std::string& folder);

} // namespace rankdbg::io
