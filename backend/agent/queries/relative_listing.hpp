// GDB's listings without their absolute addresses, which differ in every process. Equal listings then merge.
#pragma once

#include <string>
#include <string_view>

namespace rankdbg::agent {

// "call 0x5555 <halo>" becomes "call <halo>". An address without a symbol that opens a row becomes its
// offset from the first such row. With `rowsOnly`, what follows a row's own address is data, and stays.
std::string withoutAddresses(std::string_view listing, bool rowsOnly);

} // namespace rankdbg::agent
