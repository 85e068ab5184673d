#include "agent/stack/stack.hpp"

#include "base/text.hpp"
#include "rank_abi/heap_records.hpp"
#include "rank_abi/mpi_libraries.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace rankdbg::agent {
namespace {

using mpi::isPartOfMpi;

// A sanitizer may be linked into the program itself.
bool isChecker(const Place& place) {
    const auto library = place.library.value_or("");
    return library.starts_with(heap::library) || mpi::isSanitizer(library) ||
           mpi::startsWithAny(place.function.value_or(""),
                              std::array{"__asan", "__ubsan", "__tsan", "__lsan", "__sanitizer"});
}

std::string calledName(const std::string& function) {
    constexpr std::string_view interceptor = "__interceptor_";
    const auto at = function.find(interceptor);
    return function.substr(at == std::string::npos ? 0 : at + interceptor.size());
}

FrameKind kindOf(const Place& place) {
    const auto library = place.library.value_or("");
    if (isChecker(place)) {
        return FrameKind::System;
    }
    // By name only without a line: a user's own function may well be called mpi_setup.
    if (library.starts_with(ourLibrary) || isPartOfMpi(library) ||
        (!place.line && mpiCallName(place.function.value_or("")))) {
        return FrameKind::Mpi;
    }
    if (place.function == "_start" || (place.function == "main" && isFortran(place))) {
        return FrameKind::System; // gfortran's own main() only calls the main program
    }
    const bool users = library.empty() ? place.line || place.function.value_or("??") != "??"
                                       : place.line && !mpi::isSystemLibrary(library);
    return users && !place.function.value_or("").starts_with('<') ? FrameKind::User : FrameKind::System;
}

constexpr const char* pythonLoop = "_PyEval_EvalFrameDefault";

bool isInterpreter(const Frame& frame) {
    return frame.place.function == pythonLoop || frame.place.function == "PyErr_Display";
}

// Not that of Python's own library, or of a package.
bool isUsersPython(std::string_view path) {
    return !path.starts_with("<frozen") && path.find("/lib/python3") == std::string_view::npos &&
           path.find("/lib64/python3") == std::string_view::npos;
}

} // namespace

bool isFortran(const Place& place) {
    constexpr std::array endings = {".f",   ".for", ".ftn", ".fpp", ".f77", ".f90",
                                    ".f95", ".f03", ".f08", ".f18", ".cuf", ".fypp"};
    const auto file = toLower(place.file.value_or(""));
    return std::ranges::any_of(endings, [&](std::string_view ending) { return file.ends_with(ending); });
}

std::optional<std::string> mpiCallName(std::string_view function) {
    auto name = toLower(function.substr(0, function.find('@')));
    name.erase(name.find_last_not_of('_') + 1);
    const bool openMpiFortran = name.starts_with("ompi_") && (name.ends_with("_f") || name.ends_with("_f08"));
    if (!openMpiFortran && !name.starts_with("mpi_") && !name.starts_with("pmpi_") &&
        !name.starts_with("pmpir_")) {
        return std::nullopt;
    }
    name.erase(0, name.find('_') + 1);
    for (const std::string_view binding : {"_f08ts", "_f08", "_f"}) {
        if (name.ends_with(binding)) {
            name.erase(name.rfind(binding));
        }
    }
    if (!name.empty()) {
        name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    }
    return "MPI_" + name;
}

Stack::Stack(const std::vector<mi::CodePoint>& points, const Libraries& libraries, bool held)
    : points_(points) {
    for (const auto& point : points) {
        Frame frame{point.place};
        frame.place.library = libraries.at(point.address);
        frame.kind = kindOf(frame.place);
        unfolded_.push_back(std::move(frame));
    }
    // GDB stops at a C program's main, but goes on past a Fortran one.
    const auto main = std::ranges::find_if(
        unfolded_, [](const Frame& frame) { return frame.place.function == "main" && !frame.place.library; });
    if (main != unfolded_.end()) {
        unfolded_.erase(main->kind == FrameKind::System && main != unfolded_.begin() ? main : main + 1,
                        unfolded_.end());
    }
    if (unfolded_.empty()) {
        unfolded_.push_back({.kind = FrameKind::System});
    }
    fold();
    if (held && frames_.size() > 1 && frames_.front().kind == FrameKind::Mpi) {
        frames_.erase(frames_.begin());
        gdbFrames_.erase(gdbFrames_.begin());
    }
}

mi::CodePoint Stack::pointAt(int level) const {
    return {points_.empty() ? 0 : points_.at(static_cast<std::size_t>(gdbFrame(level))).address,
            placeAt(level)};
}

bool Stack::passesThroughPython() const {
    return std::ranges::any_of(frames_, isInterpreter);
}

void Stack::showPython(const std::vector<std::vector<Place>>& runs) {
    const auto interpreter = std::ranges::find_if(frames_, isInterpreter);
    if (runs.empty() || interpreter == frames_.end()) {
        return;
    }
    const auto library = interpreter->place.library;
    auto loops =
        std::ranges::count(frames_, pythonLoop, [](const Frame& frame) { return frame.place.function; });
    const auto native = std::exchange(frames_, {});
    const auto numbers = std::exchange(gdbFrames_, {});
    auto run = runs.begin();
    const auto addRuns = [&](bool all, int number) {
        for (const auto end = all || run == runs.end() ? runs.end() : run + 1; run != end; ++run) {
            for (const Place& place : *run) {
                pythonLevels_.insert(static_cast<int>(frames_.size()));
                frames_.push_back(
                    {place, isUsersPython(place.path.value_or("")) ? FrameKind::User : FrameKind::System});
                gdbFrames_.push_back(number);
            }
        }
    };
    for (std::size_t i = 0; i < native.size(); ++i) {
        const Place& place = native[i].place;
        if (place.function == pythonLoop) {
            addRuns(--loops == 0, numbers[i]);
        } else if (native[i].kind == FrameKind::Mpi || (loops > 0 && place.library != library &&
                                                        !place.library.value_or("").starts_with("MPI."))) {
            frames_.push_back(native[i]);
            gdbFrames_.push_back(numbers[i]);
        }
    }
    addRuns(true, 0); // a traceback outlives the loops that ran it
}

// From the outside in, since all that an MPI call calls belongs to it, unless it calls the user back.
void Stack::fold() {
    std::set<std::optional<std::string>> usersFiles = {std::nullopt};
    bool insideMpi = false;
    const int first = firstShown();
    for (auto index = static_cast<int>(unfolded_.size()) - 1; index >= first; --index) {
        const Frame& frame = unfolded_[static_cast<std::size_t>(index)];
        const bool callback =
            frame.kind == FrameKind::User && frame.place.line && usersFiles.contains(frame.place.library);
        const auto call = mpiCallName(frame.place.function.value_or(""));
        if (insideMpi && !callback) {
            auto& shown = frames_.back().place.function;
            shown = call && !mpiCallName(shown.value_or("")) ? call : shown;
            continue;
        }
        insideMpi = frame.kind == FrameKind::Mpi;
        if (frame.kind == FrameKind::User) {
            usersFiles.insert(frame.place.library);
        }
        frames_.push_back(insideMpi ? Frame{{.function = call ? call : frame.place.function}, FrameKind::Mpi}
                                    : frame);
        if (isChecker(frame.place)) {
            frames_.back().place = {.function = calledName(frame.place.function.value_or("??"))};
        }
        gdbFrames_.push_back(index);
    }
    std::ranges::reverse(frames_);
    std::ranges::reverse(gdbFrames_);
}

// Of a checker's report only the function that the program has called stays, such as `free` or `memcpy`. For
// a fault at a guard page nothing does. Gives the first frame to show.
int Stack::firstShown() const {
    int first = 0;
    bool reporting = false;
    for (int index = 0; index + 1 < std::ssize(unfolded_); ++index) {
        const Frame& frame = unfolded_[static_cast<std::size_t>(index)];
        const auto name = frame.place.function.value_or("??");
        if (frame.kind == FrameKind::User) {
            break;
        }
        if (reporting && name == "<signal handler called>") {
            return index + 1;
        }
        if (isChecker(frame.place)) {
            reporting = true;
            first = name == "??" || calledName(name).starts_with("__") ? index + 1 : index;
        }
    }
    return first;
}

std::optional<int> Stack::userLevel() const {
    const auto isUsers = [](const Frame& frame) { return frame.kind == FrameKind::User; };
    auto found =
        std::ranges::find_if(frames_, [&](const Frame& frame) { return isUsers(frame) && frame.place.line; });
    if (found == frames_.end()) {
        found = std::ranges::find_if(frames_, isUsers);
    }
    return found == frames_.end() ? std::nullopt : std::optional(static_cast<int>(found - frames_.begin()));
}

} // namespace rankdbg::agent
