#include "checks/mpi/data/datatypes.hpp"

#include "checks/mpi/communicators.hpp"
#include "checks/mpi/handles.hpp"

#include <cstring>

namespace rankdbg::check {
namespace {

std::uint64_t typesSeen = 0;

// A predefined datatype is known by its name, which is the same in every MPI.
TypePtr describeUnseen(Word handle, Made& made) {
    auto type = std::make_shared<Type>(handle);
    std::array<char, 256> name{};
    int length = 0;
    if (type->size < 0 || real<"PMPI_Type_get_name">(handle, name.data(), &length) != 0) {
        return nullptr;
    }
    type->name = typeNamed(name.data());
    type->pattern = patternOf(type->name, type->size);
    type->roams = type->name == 0;
    made.predefined = type->name != 0;
    // MPI may free an unknown one unseen, and give its handle to another.
    made.facts = made.predefined ? type : nullptr;
    return type;
}

// 2 if MPI defines the operation for the family, 1 if only libraries commonly do, and else 0.
int fitnessOf(Op op, Family family) {
    using enum Family;
    const auto among = [family](std::initializer_list<Family> families) {
        return std::ranges::count(families, family) > 0;
    };
    const bool integer = among({CInteger, FortranInteger, AnyInteger});
    const auto fitness = [](bool defined, bool common) { return defined ? 2 : common ? 1 : 0; };
    switch (op) {
    case Op::Max:
    case Op::Min:
        return fitness(integer || family == Real, among({Text, Byte}));
    case Op::Sum:
    case Op::Prod:
        return fitness(integer || among({Real, Complex}), among({Text, Byte}));
    case Op::Land:
    case Op::Lor:
    case Op::Lxor:
        return fitness(among({CInteger, Logical}), integer || among({Text, Byte, Real}));
    case Op::Band:
    case Op::Bor:
    case Op::Bxor:
        return fitness(integer || family == Byte, among({Text, Logical}));
    case Op::Minloc:
    case Op::Maxloc:
        return fitness(family == Pair, false);
    default:
        return 2;
    }
}

} // namespace

Type::Type(Word handle) : handle(handle), serial(++typesSeen) {
    std::int64_t from = 0;
    if (real<"PMPI_Type_size_x">(handle, &size) != 0) {
        size = -1;
        return;
    }
    real<"PMPI_Type_get_extent_x">(handle, &from, &extent);
    real<"PMPI_Type_get_true_extent_x">(handle, &trueFrom, &trueExtent);
}

Type::~Type() {
    if (ownsHandle_ && stage == Stage::Running) {
        real<"PMPI_Type_free">(&handle);
    }
}

void Type::outliveHandle() {
    Word copy = 0;
    real<"PMPI_Type_contiguous">(1, handle, &copy);
    real<"PMPI_Type_commit">(&copy);
    handle = copy;
    ownsHandle_ = true;
}

Amount Type::times(std::int64_t count) const {
    Amount amount{.count = count, .bytes = count * size, .name = name};
    if (pattern) {
        amount.digest = digestOf(*pattern, amount.bytes).value_or(0);
        amount.elements = pattern->name;
        amount.elementSize = pattern->parts.empty() ? static_cast<std::uint8_t>(pattern->size) : 0;
        amount.scalar = pattern->scalar;
    }
    return amount;
}

// MPI itself shows them, by unpacking ones into zeroed memory. So no constructor needs code of its own.
const std::vector<Run>* Type::runs() {
    constexpr std::int64_t largest = 256 << 20;
    if (!runs_ && size == trueExtent && !derived) {
        runs_ = {{trueFrom, trueFrom + size}};
    }
    if (!runs_ && committed && std::max(size, trueExtent) <= largest) {
        const std::vector<char> ones(static_cast<std::size_t>(size) + 1, 1);
        // Fresh pages of calloc cost no memory until they are written.
        const std::unique_ptr<char, decltype(&std::free)> room(
            static_cast<char*>(std::calloc(static_cast<std::size_t>(trueExtent) + 1, 1)), std::free);
        int position = 0;
        if (!room || real<"PMPI_Unpack">(ones.data(), static_cast<int>(size), &position,
                                         reinterpret_cast<Word>(room.get()) - static_cast<Word>(trueFrom), 1,
                                         handle, library.twin) != 0) {
            return nullptr;
        }
        runs_.emplace();
        const char* end = room.get() + trueExtent;
        for (const char* at = room.get();
             (at = static_cast<const char*>(std::memchr(at, 1, static_cast<std::size_t>(end - at)))) !=
             nullptr;) {
            const auto from = trueFrom + (at - room.get());
            at += std::strlen(at);
            runs_->push_back({from, trueFrom + (at - room.get())});
        }
    }
    return runs_ ? &*runs_ : nullptr;
}

TypePtr useType(Call& call, Word handle, bool forTransfer) {
    Made* made = useHandle(call, Object::Type, handle);
    if (made == nullptr) {
        return nullptr;
    }
    auto type = made->facts && !made->doubtful ? std::static_pointer_cast<Type>(made->facts)
                                               : describeUnseen(handle, *made);
    if (!type) {
        call.reject([] { return "gets a datatype that does not exist."; });
    } else if (forTransfer && !type->committed) {
        call.reject(
            [] {
                return "gets a datatype that is not committed. Call MPI_Type_commit after it is made{at}.";
            },
            Kind::InvalidArgument, {"made", made->site != nullptr ? made->site->key : 0});
    }
    return type;
}

Op useOperation(Call& call, int at, const Type* type, bool oneSided) {
    const auto op = static_cast<Op>(std::ranges::find(library.ops, call.handle(at)) - library.ops.begin());
    const char* name = opNames[static_cast<std::size_t>(op)];
    if (op == Op::User) {
        if (useHandle(call, Object::Op, call.handle(at)) != nullptr && oneSided) {
            call.reject([] { return "takes only predefined operations."; });
        }
    } else if (!oneSided && (op == Op::Replace || op == Op::NoOp)) {
        call.reject([&] { return format("gets %s, which is only for one-sided calls.", name); });
    } else if (type != nullptr && type->derived && !oneSided) {
        call.reject([&] {
            return format("applies %s to a derived datatype, which needs an operation from MPI_Op_create.",
                          name);
        });
    } else if (type != nullptr) {
        // A derived datatype of pairs has lost their name.
        const bool pairs = op == Op::Minloc || op == Op::Maxloc;
        const TypeName element =
            type->name != 0 || pairs || !type->pattern ? type->name : type->pattern->name;
        const int fitness = element != 0 ? fitnessOf(op, namedType(element).family) : 2;
        const auto what = [&] {
            return format("applies %s to %s, for which MPI does not define it.", name,
                          namedType(element).name);
        };
        if (fitness == 0) {
            call.reject(what);
        } else if (fitness == 1 && !call.tolerant) {
            call.warn(Kind::InvalidArgument,
                      [&] { return format("%s %s Some libraries refuse it.", call.name(), what().c_str()); });
        }
    }
    return op;
}

int checkCommit(Call& call) {
    const auto type = checkArguments(call, "*") ? useType(call, handleAt(call.pointer(0)), false) : nullptr;
    const int status = call.forward();
    if (type && status == 0) {
        type->committed = true;
    }
    return status;
}

// MPI gives either new handles or more references to the old ones.
int checkTypeContents(Call& call) {
    const int status = checkByLetters(call);
    std::int64_t types = 0;
    std::int64_t other = 0;
    if (status == 0 && call.large) {
        real<"PMPI_Type_get_envelope_c">(call.handle(0), &other, &other, &other, &types, &other);
    } else if (status == 0) {
        real<"PMPI_Type_get_envelope">(call.handle(0), &other, &other, &types, &other);
    }
    for (std::int64_t index = 0; index < types; ++index) {
        Made& made = adoptHandle(Object::Type, handleAt(call.pointer(call.large ? 8 : 6), index));
        made.doubtful = !made.predefined;
    }
    return status;
}

} // namespace rankdbg::check
