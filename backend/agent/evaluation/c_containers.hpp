// The standard containers whose elements lie side by side. They are found by their members, since a typedef
// or a derived class hides their names.
#pragma once

#include <array>

namespace rankdbg::agent {

// Expressions for GDB, in which {0} is the container.
struct Container {
    const char* data;
    const char* size;
};

constexpr std::array containers = {
    Container{"{0}._M_impl._M_start", "{0}._M_impl._M_finish - {0}._M_impl._M_start"}, // vector
    Container{"{0}.__begin_", "{0}.__end_ - {0}.__begin_"},                            // libc++'s
    Container{"{0}._M_data", "{0}._M_size"},                                           // valarray
    Container{"{0}._M_ptr", "{0}._M_extent._M_extent_value"},                          // span
};

} // namespace rankdbg::agent
