// The checks that the letters of calls.hpp describe.

#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/data/loans.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/messages/requests.hpp"

#include <cctype>
#include <cstring>

namespace rankdbg::check {
namespace {

Object objectOfLetter(char letter) {
    constexpr std::string_view inOrder = "ctgow";
    return static_cast<Object>(inOrder.find(static_cast<char>(std::tolower(letter))));
}

void checkArgument(Call& call, int at, char letter) {
    if (letter == 'c') {
        useComm(call, at);
    } else if (letter == 't') {
        useType(call, call.handle(at), false);
    } else if (letter == 'g' || letter == 'o' || letter == 'w') {
        useHandle(call, objectOfLetter(letter), call.handle(at));
    } else if (letter == 'n' || letter == 'i') {
        if (const auto number = letter == 'n' ? call.count(at) : call.integer(at); number < 0) {
            call.reject([&] {
                return format("gets %ld as its argument %d, which cannot be negative.", number, at + 1);
            });
        }
    } else if (letter == '*' || std::isupper(letter) != 0) {
        call.require(at, letter == '*' ? "an array or a result" : "the new handle");
    }
}

} // namespace

bool checkArguments(Call& call, const char* letters) {
    // Files return their errors by default. A call on a window may do so, and MPI tells by refusing it.
    call.tolerant = worldIsTolerant() || *letters == 'w' || std::strncmp(call.name(), "MPI_File", 8) == 0;
    if (const char* comm = std::strchr(letters, 'c'); comm != nullptr && comm != letters) {
        useComm(call, static_cast<int>(comm - letters));
    }
    for (int at = 0; letters[at] != '\0'; ++at) {
        checkArgument(call, at, letters[at]);
    }
    return !call.invalid;
}

int checkAs(Call& call, const char* letters) {
    checkArguments(call, letters);
    std::optional<Region> region;
    const char* buffer = std::strpbrk(letters, "sr");
    if (buffer != nullptr) {
        const int at = static_cast<int>(buffer - letters);
        region = useRegion(call, {at, at + 1, at + 2}, *buffer == 'r', std::strchr(letters, 'Q') != nullptr);
    }
    if (region) {
        checkAgainstLoans(call, *region);
    }
    const int status = call.forward();
    for (int at = 0; status == 0 && letters[at] != '\0'; ++at) {
        if (letters[at] == 'Q') {
            Request& request = addRequest(call, at);
            if (region && request.sharers == 0) {
                request.loans.lend(call, *region);
            }
        } else if (letters[at] == 'A') {
            adoptHandle(Object::Type, handleAt(call.pointer(at)));
        } else if (std::isupper(letters[at]) != 0) {
            addHandle(call, objectOfLetter(letters[at]), handleAt(call.pointer(at)));
        }
    }
    return status;
}

int checkByLetters(Call& call) {
    return checkAs(call, lettersOf(call.id));
}

int checkInquiry(Call& call) {
    checkArguments(call, lettersOf(call.id));
    return call.forward();
}

int checkSubgroup(Call& call) {
    int size = 0;
    if (checkArguments(call, "gi") && call.integer(1) > 0 && call.require(2, "the ranks") &&
        real<"PMPI_Group_size">(call.handle(0), &size) == 0) {
        std::vector<bool> seen(static_cast<std::size_t>(size));
        for (int index = 0; index < call.integer(1) && !call.invalid; ++index) {
            const int rank = call.pointer<int>(2)[index];
            if (rank < 0 || rank >= size) {
                call.reject([&] { return format("names rank %d of a group of %d.", rank, size); });
            } else if (seen[static_cast<std::size_t>(rank)]) {
                call.reject([&] { return format("names rank %d twice.", rank); });
            } else {
                seen[static_cast<std::size_t>(rank)] = true;
            }
        }
    }
    return checkByLetters(call);
}

int checkShift(Call& call) {
    int topology = preload::undefined;
    int dimensions = 0;
    if (checkArguments(call, lettersOf(call.id)) && real<"PMPI_Topo_test">(call.handle(0), &topology) == 0 &&
        topology == library.constants.cartesian &&
        real<"PMPI_Cartdim_get">(call.handle(0), &dimensions) == 0 && call.integer(1) >= dimensions) {
        call.reject([&] {
            return format("gets the direction %d, but the grid has the directions 0 to %d.", call.integer(1),
                          dimensions - 1);
        });
    }
    return call.forward();
}

// A file's handle is a pointer in every family.
int checkFileCall(Call& call) {
    if (call.id == Id::File_open) {
        if (const auto comm = useComm(call, 0)) {
            vote(call, comm, {.others = static_cast<unsigned>(call.integer(2))}, true);
        }
        const int status = call.forward();
        if (status == 0) {
            addHandle(call, Object::File, *call.pointer<Word>(4));
        }
        return status;
    }
    if (call.id == Id::File_close) {
        call.tolerant = true;
        if (Made* made = call.require(0, "the file") ? useHandle(call, Object::File, *call.pointer<Word>(0))
                                                     : nullptr) {
            dropHandle(call, *made);
        }
        return call.forward();
    }
    const std::string_view name = call.name();
    const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
    std::string letters = has("_at") ? ".." : ".";
    if ((has("read") || has("write")) && !has("_end")) {
        letters += has("read") ? "r.." : "s..";
        letters += call.spec().made >= 0 ? "Q" : "";
    }
    return checkAs(call, call.id == Id::File_set_view ? "..tt" : letters.c_str());
}

} // namespace rankdbg::check
