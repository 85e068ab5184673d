#include "preload/plugins.hpp"

#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace rankdbg::preload {
namespace {

struct Search {
    int wanted = -1;
    int seen = 0;
    const char* name = nullptr;
};

Search walk(int wanted) {
    Search search{wanted};
    ::dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* data) {
            auto& state = *static_cast<Search*>(data);
            if (std::strchr(object->dlpi_name, '/') != nullptr && state.seen++ == state.wanted) {
                state.name = object->dlpi_name;
            }
            return 0;
        },
        &search);
    return search;
}

} // namespace

int countLibraries() {
    return walk(-1).seen;
}

// Walks the list of libraries anew for each one, since dlopen must not be called during a walk.
void keepLibrariesLoaded(int count) {
    while (const char* name = walk(count++).name) {
        ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    }
    ::dlerror(); // clears our errors, so that the program does not find them
}

} // namespace rankdbg::preload
