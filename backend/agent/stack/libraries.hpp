// The libraries of a process, and which of them the user has not written.
#pragma once

#include "mi/types.hpp"

#include <map>

namespace rankdbg::agent {

constexpr std::string_view ourLibrary = "librankdbg-";

// Which library each address of one process belongs to. GDB names it only for frames without a line.
class Libraries {
public:
    void add(const mi::Library& library);
    void remove(const std::string& path);
    // The file's name; nothing for the program itself.
    [[nodiscard]] std::optional<std::string> at(mi::Address address) const;
    [[nodiscard]] std::vector<std::string> paths() const;
    // `break MPI_Send` finds our wrapper as well as MPI's own function, and must stop only once.
    [[nodiscard]] bool isWrapper(mi::Address address) const;
    [[nodiscard]] bool hasChecks() const;

    // The paths of those whose symbols GDB may not have read: among the first `count` loaded, or at an
    // address.
    [[nodiscard]] std::vector<std::string> unread(std::optional<int> count) const;
    [[nodiscard]] std::vector<std::string> unreadAt(mi::Address address) const;
    void markRead(const std::vector<std::string>& paths);

private:
    [[nodiscard]] const mi::Library* find(mi::Address address) const;

    std::map<mi::Address, mi::Library> byStart_;
    std::map<std::string, int> unread_; // each with its place in the order of loading
    int loaded_ = 0;
};

// Whether a library, by its file's name, is MPI's or a language's run time.
bool isRunTime(std::string_view library);
// Whether a source file is a header of the system or of a library, whose templates the user did not write.
bool isLibraryHeader(std::string_view path);

} // namespace rankdbg::agent
