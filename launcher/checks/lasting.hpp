#pragma once

namespace rankdbg::check {

// A global that is never destroyed, since a program may call MPI from its own destructors and exit handlers.
template <class T>
union Lasting {
    Lasting() : value() {}
    ~Lasting() {} // NOLINT(modernize-use-equals-default): that would delete it
    T* operator->() { return &value; }
    T& operator*() { return value; }

    T value;
};

} // namespace rankdbg::check
