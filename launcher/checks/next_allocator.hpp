// The allocator behind a library of checks: the C library's, or one that the program links.
#pragma once

#include "checks/function_name.hpp"

#include <cerrno>
#include <dlfcn.h>
#include <type_traits>

namespace rankdbg::check {

// It fails while dlsym itself allocates, which copes with that.
template <FunctionName Name, class Result, class... Arguments>
Result nextAllocator(Arguments... arguments) {
    static void* next = nullptr;
    static thread_local volatile bool searching = false;
    if (next == nullptr && !searching) {
        searching = true;
        next = ::dlsym(RTLD_NEXT, Name.text.data());
        searching = false;
    }
    if (next != nullptr) {
        return reinterpret_cast<Result (*)(Arguments...)>(next)(arguments...);
    }
    if constexpr (std::is_same_v<Result, int>) {
        return ENOMEM;
    } else {
        return Result();
    }
}

} // namespace rankdbg::check
