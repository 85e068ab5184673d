#include "checks/mpi/handles.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/data/datatypes.hpp"

#include <map>
#include <unordered_map>

namespace rankdbg::check {
namespace {

struct ObjectSpec {
    const char* noun;
    const char* null;
    const char* freeingCall;
};
constexpr std::array objectSpecs = {ObjectSpec{"communicator", "MPI_COMM_NULL", "MPI_Comm_free"},
                                    ObjectSpec{"datatype", "MPI_DATATYPE_NULL", "MPI_Type_free"},
                                    ObjectSpec{"group", "MPI_GROUP_NULL", "MPI_Group_free"},
                                    ObjectSpec{"operation", "MPI_OP_NULL", "MPI_Op_free"},
                                    ObjectSpec{"window", "MPI_WIN_NULL", "MPI_Win_free"},
                                    ObjectSpec{"file", "MPI_FILE_NULL", "MPI_File_close"}};

std::array<Word, objectSpecs.size()> nullHandles{};
Lasting<std::array<std::unordered_map<Word, Made>, objectSpecs.size()>> madeHandles;

constexpr std::size_t indexOf(Object object) {
    return static_cast<std::size_t>(object);
}

Object objectFreedBy(Id id) {
    return id == Id::Type_free    ? Object::Type
           : id == Id::Group_free ? Object::Group
           : id == Id::Op_free    ? Object::Op
                                  : Object::Comm;
}

// Most libraries reuse a freed handle soon. This bounds the memory for those that do not.
void forgetFreedHandles(std::unordered_map<Word, Made>& table) {
    constexpr std::size_t period = 100'000;
    static std::size_t made = 0;
    if (++made % period == 0 && table.size() > period / 2) {
        std::erase_if(table, [](const auto& entry) { return entry.second.freedAt != nullptr; });
    }
}

} // namespace

void beginHandles() {
    using preload::resolve;
    const auto& constants = library.constants;
    nullHandles = {resolve(library.abi.commNull), resolve(library.abi.datatypeNull),
                   resolve(constants.groupNull), resolve(constants.opNull), resolve(constants.windowNull)};
    for (const Word op : library.ops) {
        adoptHandle(Object::Op, op).predefined = true;
    }
    adoptHandle(Object::Group, resolve(constants.groupEmpty)).predefined = true;
}

bool isNull(Object object, Word handle) {
    return handle == 0 || handle == nullHandles[indexOf(object)];
}

Made* useHandle(Call& call, Object object, Word handle) {
    const auto& spec = objectSpecs[indexOf(object)];
    if (isNull(object, handle)) {
        call.reject([&] { return format("gets %s as its %s.", handle == 0 ? "0" : spec.null, spec.noun); });
        return nullptr;
    }
    Made& made = (*madeHandles)[indexOf(object)][handle];
    if (made.freedAt != nullptr && !made.doubtful) {
        call.tolerant = false; // MPI cannot be relied on to refuse it
        call.reject([&] { return format("gets a %s that was freed{at}.", spec.noun); }, Kind::InvalidArgument,
                    {"freed", made.freedAt->key});
        return nullptr;
    }
    return &made;
}

Made& addHandle(const Call& call, Object object, Word handle) {
    auto& table = (*madeHandles)[indexOf(object)];
    forgetFreedHandles(table);
    Made& made = table[handle];
    if (made.predefined || isNull(object, handle)) {
        return made;
    }
    if (object != Object::Group || made.references == 0 || made.doubtful) {
        // A group may be one that the program has also got by a call that we do not see.
        made = {.site = call.site, .doubtful = object == Object::Group && made.doubtful};
    }
    ++made.references;
    const int alarm = object == Object::Comm || object == Object::Window ? 500 : 10'000;
    if (++made.site->liveHandles == alarm) {
        const auto& spec = objectSpecs[indexOf(object)];
        call.warn(Kind::HandleLeak, [&] {
            return format("%s has made %d %ss here that are not freed yet. MPI has only so many: call %s.",
                          call.name(), alarm, spec.noun, spec.freeingCall);
        });
    }
    return made;
}

Made& adoptHandle(Object object, Word handle) {
    Made& made = (*madeHandles)[indexOf(object)][handle];
    if (made.freedAt != nullptr) {
        made = {};
    }
    made.doubtful = true;
    return made;
}

void dropHandle(const Call& call, Made& made) {
    if (made.references > 0) {
        --made.references;
        --made.site->liveHandles;
    }
    if (made.references == 0 && !made.predefined) {
        made.freedAt = made.site != nullptr ? call.site : nullptr;
        made.facts = nullptr;
    }
}

void noteUnseenFree(Id id, Word argument) {
    if (argument != 0) {
        lockChecks();
        auto& table = (*madeHandles)[indexOf(objectFreedBy(id))];
        if (const auto known = table.find(handleAt(pointerTo(argument))); known != table.end()) {
            known->second.doubtful = true;
        }
        unlockChecks();
    }
}

int checkFree(Call& call) {
    const auto object = objectFreedBy(call.id);
    call.tolerant = worldIsTolerant();
    if (!call.require(0, "the handle")) {
        return call.forward();
    }
    const Word handle = handleAt(call.pointer(0));
    const auto type = object == Object::Type ? useType(call, handle, false) : nullptr;
    Made* made = useHandle(call, object, handle);
    if (made != nullptr && made->predefined && object != Object::Group) {
        call.reject([&] {
            return format("gets a predefined %s, which cannot be freed.", objectSpecs[indexOf(object)].noun);
        });
    } else if (made != nullptr) {
        if (object == Object::Comm && made->facts) {
            finishVotesOn(call, *static_cast<Comm*>(made->facts.get()));
        }
        // Before the call, after which another thread may be given the same handle.
        dropHandle(call, *made);
        if (type && type.use_count() > 1 && made->references == 0) {
            type->outliveHandle();
        }
    }
    return call.forward();
}

void reportLeakedHandles() {
    for (std::size_t object = 0; object < objectSpecs.size(); ++object) {
        std::map<const Site*, std::int64_t> leaks;
        for (const auto& [handle, made] : (*madeHandles)[object]) {
            if (made.references > 0 && !made.doubtful) {
                leaks[made.site] += made.references;
            }
        }
        for (const auto& leak : leaks) {
            const auto& spec = objectSpecs[object];
            report({.kind = Kind::HandleLeak, .site = leak.first, .elsewhere = true, .count = leak.second},
                   [&] {
                       return format("The %s that is made here is never passed to %s.", spec.noun,
                                     spec.freeingCall);
                   });
        }
    }
}

} // namespace rankdbg::check
