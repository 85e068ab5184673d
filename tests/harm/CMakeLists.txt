if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(harm_tests SOURCES causes_test.cpp failures_test.cpp looking_test.cpp python_test.cpp stops_test.cpp
             transparency_test.cpp USES rankdbg_test_support)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
# As a site's libraries are: without debug information.
add_library(mesh_library SHARED mesh_library.c)
target_compile_options(mesh_library PRIVATE -g0 -O0)
target_link_libraries(mesh_library PRIVATE MPI::MPI_C)
add_library(counting_plugin MODULE counting_plugin.c)
rankdbg_debuggee(counting_plugin)
set_target_properties(counting_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test_programs counting_plugin)

test_program(habits habits.c habits_children.c habits_signals.c USES Threads::Threads ${CMAKE_DL_LIBS})
test_program(shell_habit shell_habit.f90)
test_program(mistakes mistakes.c USES Threads::Threads mesh_library)
test_program(shapes shapes.cpp)
target_compile_options(shapes PRIVATE -g3) # for its macros
wrapped_program(mistakes_mpich mpicc.mpich mistakes.c ${CMAKE_CURRENT_SOURCE_DIR}/mesh_library.c -pthread)
