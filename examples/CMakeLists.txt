add_library(rankdbg_example_stencil STATIC stencil.cpp)
target_link_libraries(rankdbg_example_stencil PRIVATE rankdbg_warnings)

add_executable(rankdbg-example heat.f90 grid.f90 options.f90)
target_link_libraries(rankdbg-example PRIVATE rankdbg_example_stencil MPI::MPI_Fortran)
set_target_properties(rankdbg-example PROPERTIES LINKER_LANGUAGE Fortran)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    target_compile_options(rankdbg-example PRIVATE -Wall -Wextra $<$<BOOL:${RANKDBG_WERROR}>:-Werror>)
endif()

set_target_properties(rankdbg-example rankdbg_example_stencil PROPERTIES UNSANITIZED ON)
rankdbg_debuggee(rankdbg-example rankdbg_example_stencil)
