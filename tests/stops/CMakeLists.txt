if(NOT TARGET rankdbg_test_support)
    return()
endif()
# Beside the other programs, where the tests look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
foreach(level O0 O2)
    test_program(places_${level} kernels.f90 legacy.f places.f90 USES -fopenmp)
    target_compile_options(places_${level} PRIVATE -${level} -fopenmp)
endforeach()
# The same, as if its sources had been moved since.
test_program(places_moved kernels.f90 legacy.f places.f90 USES -fopenmp)
target_compile_options(places_moved PRIVATE -fopenmp -fdebug-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=/moved)
test_program(late_loader late_loader.c USES ${CMAKE_DL_LIBS})
add_library(late MODULE late.f90)
set_target_properties(late PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
rankdbg_debuggee(late)
add_dependencies(late_loader late plugin)
test_program(arrays arrays.c)
test_program(stepping stepping.cpp)
test_program(expressions expressions.cpp)

# Clang leaves std::string's members out of the debug information, unless it is told not to.
find_program(RANKDBG_TEST_CLANGXX NAMES clang++ clang++-16)
if(RANKDBG_TEST_CLANGXX)
    set(output ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/expressions_clang)
    list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
    add_custom_command(OUTPUT ${output} DEPENDS expressions.cpp VERBATIM
        COMMAND ${RANKDBG_TEST_CLANGXX} -std=c++17 -g -O0 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX ${includes}
                ${CMAKE_CURRENT_SOURCE_DIR}/expressions.cpp ${MPI_C_LIBRARIES} -o ${output})
    add_custom_target(build_expressions_clang DEPENDS ${output})
    add_dependencies(test_programs build_expressions_clang)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankdbg_test(stops_tests SOURCES expressions_test.cpp places_test.cpp stepping_test.cpp USES rankdbg_test_support)
