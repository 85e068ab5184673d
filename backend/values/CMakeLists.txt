rankdbg_library(rankdbg_values USES rankdbg_symbols rankdbg_api)
# A fused multiply-add would round otherwise than the program's own separate steps.
target_compile_options(rankdbg_values PRIVATE -ffp-contract=off)

# glibc computes with real(16) only since 2.26.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("extern \"C\" void strtof128(); int main() { strtof128(); }" RANKDBG_LIBC_HAS_QUAD)
if(NOT RANKDBG_LIBC_HAS_QUAD)
    target_compile_definitions(rankdbg_values PRIVATE RANKDBG_QUADMATH)
    target_link_libraries(rankdbg_values PRIVATE quadmath)
endif()
