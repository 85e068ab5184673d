// The files that one process has loaded, and where.
#pragma once

#include "base/mapping.hpp"
#include "symbols/binary.hpp"

#include <functional>

namespace rankdbg::symbols {

struct Image {
    Binary* binary = nullptr;
    Address bias = 0; // a process's address, less the file's
    bool operator==(const Image&) const = default;
};

// A path that /proc shows for a process, without the folder that the process has made its root.
std::string pathInProcess(int pid, const std::string& path);
// From /proc, with paths that the agent can open: below `root`, if the process has other files than ours. A
// program that was replaced since it started is still read; a library is left out.
std::vector<Mapping> mappingsOfProcess(int pid, const std::string& root = {});

class Program {
public:
    explicit Program(std::function<std::vector<Mapping>()> list, std::string root = {})
        : list_(std::move(list)), root_(std::move(root)) {}

    // After a library has come or gone.
    void forget() { files_.reset(); }

    std::optional<Image> imageAt(Address address);
    std::vector<Image> imagesWithDebugInformation();
    // Whether the code at an address was compiled from Fortran, whatever its file is called.
    bool isFortranAt(Address pc);
    // Whether its compile unit describes macros, as with -g3.
    bool hasMacrosAt(Address pc);
    // Such as "field+8".
    std::optional<std::string> symbolAt(Address address);
    // A search of every file costs 2 MB for the plugins of Open MPI, so name the library where it is known.
    std::optional<Address> addressOfSymbol(std::string_view name, std::string_view library = {});
    // As a Fortran expression names it, in any letter case. It fails where two different ones could be meant.
    std::optional<std::pair<Image, ElfSymbol>> symbolInAnyCase(std::string_view lower);
    // Where the variable at this address of a file is. A program that uses a library's variable has a copy of
    // its own, and then the library's lies unused.
    Address addressOfVariable(const Image& image, Address inFile, Memory& memory);

private:
    struct File {
        Mapping first;
        Address to = 0;
        std::optional<Image> image; // with no binary if it cannot be read
    };

    std::vector<File>& files();
    std::optional<Image> imageOf(File& file);

    std::function<std::vector<Mapping>()> list_;
    std::string root_;
    std::optional<std::vector<File>> files_;
};

} // namespace rankdbg::symbols
