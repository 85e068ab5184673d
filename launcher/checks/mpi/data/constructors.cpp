// The calls that make datatypes.

#include "checks/mpi/data/datatypes.hpp"
#include "checks/mpi/handles.hpp"

#include <cstring>

namespace rankdbg::check {
namespace {

bool isAmong(Id id, std::initializer_list<Id> ids) {
    return std::ranges::count(ids, id) > 0;
}

void checkBlockLengths(Call& call) {
    const auto blocks = call.count(0);
    if (blocks <= 0 || !call.require(1, "the block lengths") || !call.require(2, "the displacements")) {
        return;
    }
    for (std::int64_t index = 0; index < blocks && !call.invalid; ++index) {
        if (const auto length = call.countIn(1, index); length < 0) {
            call.reject([&] {
                return format("gets %ld as the length of block %ld, counted from 0.", length, index);
            });
        }
    }
}

void checkOrder(Call& call, int at) {
    if (call.integer(at) != library.constants.orderC && call.integer(at) != library.constants.orderFortran) {
        call.reject([] { return "gets an order that is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN."; });
    }
}

void checkSubarray(Call& call) {
    checkOrder(call, 4);
    for (int index = 0; index < call.integer(0) && !call.invalid; ++index) {
        const auto whole = call.countIn(1, index);
        const auto part = call.countIn(2, index);
        const auto start = call.countIn(3, index);
        if (part < 0 || start < 0 || start + part > whole) {
            call.reject([&] {
                return format("gets a part of %ld elements that starts at %ld, in a dimension of %ld. Starts "
                              "count from 0.",
                              part, start, whole);
            });
        }
    }
}

void checkDistributedArray(Call& call) {
    checkOrder(call, 7);
    double processes = 1;
    for (int index = 0; index < call.integer(2); ++index) {
        processes *= call.pointer<int>(6)[index];
    }
    if (call.integer(1) >= call.integer(0) || processes != call.integer(0)) {
        call.reject([&] {
            return format("gets rank %d of %d processes, and a grid of %.0f.", call.integer(1),
                          call.integer(0), processes);
        });
    }
}

Pattern::Ptr checkStructure(Call& call) {
    std::vector<Pattern::Part> parts;
    if (call.count(0) > 0) {
        call.require(3, "the datatypes");
    }
    for (std::int64_t index = 0; index < call.count(0) && !call.invalid; ++index) {
        if (const auto type = useType(call, handleAt(call.pointer(3), index), false)) {
            parts.push_back({type->pattern, type->size * call.countIn(1, index)});
        }
    }
    return call.invalid ? nullptr : patternOf(std::move(parts));
}

} // namespace

int checkNewType(Call& call) {
    using enum Id;
    const char* letters = lettersOf(call.id);
    const bool structure = isAmong(call.id, {Type_struct, Type_create_struct});
    const bool valid = checkArguments(call, letters);
    if (valid && (structure || isAmong(call.id, {Type_indexed, Type_hindexed, Type_create_hindexed}))) {
        checkBlockLengths(call);
    } else if (valid && isAmong(call.id, {Type_create_indexed_block, Type_create_hindexed_block}) &&
               call.count(0) > 0) {
        call.require(2, "the displacements");
    } else if (valid && call.id == Type_create_subarray) {
        checkSubarray(call);
    } else if (valid && call.id == Type_create_darray) {
        checkDistributedArray(call);
    }
    // Every other constructor repeats one datatype, so its signature has the same pattern.
    const auto old =
        structure ? nullptr
                  : useType(call, call.handle(static_cast<int>(std::strchr(letters, 't') - letters)), false);
    const auto pattern = structure ? checkStructure(call) : old ? old->pattern : nullptr;
    const int status = call.forward();
    if (status != 0) {
        return status;
    }
    const Word handle = handleAt(call.pointer(static_cast<int>(std::strlen(letters)) - 1));
    const auto type = std::make_shared<Type>(handle);
    const bool copy = call.id == Type_dup && old;
    type->pattern = pattern;
    type->name = copy ? old->name : 0;
    type->committed = copy && old->committed;
    type->derived = !copy || old->derived;
    type->roams = !old || old->roams ||
                  isAmong(call.id, {Type_hvector, Type_create_hvector, Type_hindexed, Type_create_hindexed,
                                    Type_create_hindexed_block});
    addHandle(call, Object::Type, handle).facts = type;
    return status;
}

} // namespace rankdbg::check
