// What GDB knows of names, addresses and lines.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

class Symbols {
public:
    explicit Symbols(Connection& connection) : connection_(connection) {}

    Task<bool> hasSymbol(ThreadId thread, std::string name);
    Task<std::optional<Address>> functionStart(ThreadId thread, Address address);
    // The functions with debug information whose names match the regular expression.
    Task<Result<std::vector<Symbol>>> functionsMatching(ThreadId thread, std::string pattern);
    Task<Result<std::vector<std::string>>> sourceFiles(ThreadId thread);
    Task<Result<std::string>> info(Context context, std::string subject, std::string argument);
    // It works while the process runs, and after it has exited.
    Task<Place> placeAt(InferiorId inferior, Address address);
    Task<Place> placeOf(InferiorId inferior, std::string location);
    // The line that holds the point's very address, if that is in the point's file.
    Task<std::optional<int>> lineAt(ThreadId thread, CodePoint point);

private:
    Connection& connection_;
};

} // namespace rankdbg::mi
