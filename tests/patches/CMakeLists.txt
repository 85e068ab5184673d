if(NOT TARGET rankdbg_test_support OR NOT RANKDBG_ZYDIS_HEADERS OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
endif()
# Beside the other programs, where the tests look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
foreach(level O0 O2)
    test_program(sweep_${level} sweep.f90 USES -fopenmp)
    target_compile_options(sweep_${level} PRIVATE -${level} -fopenmp -ffpe-trap=invalid,zero,overflow)
    test_program(hot_${level} hot.cpp USES Threads::Threads ${CMAKE_DL_LIBS})
    target_compile_options(hot_${level} PRIVATE -${level})
    add_dependencies(hot_${level} hot_plugin)
endforeach()
add_library(hot_plugin MODULE hot_plugin.c)
set_target_properties(hot_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
rankdbg_debuggee(hot_plugin)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankdbg_test(patch_tests SOURCES conditions_test.cpp differential_test.cpp random_loops.cpp safety_test.cpp
             USES rankdbg_test_support)
target_compile_definitions(patch_tests PRIVATE RANKDBG_TEST_FORTRAN="${MPI_Fortran_COMPILER}"
                           RANKDBG_TEST_C="${MPI_C_COMPILER}")
