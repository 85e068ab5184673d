rankdbg_test(values_unit_tests SOURCES unit_test.cpp USES rankdbg_values)

if(NOT TARGET rankdbg_test_support)
    return()
endif()
find_package(OpenMP REQUIRED COMPONENTS Fortran)
# Beside the other programs, where the tests look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
add_library(values_kinds STATIC kinds.f90)
add_library(values_state SHARED state.f90)
rankdbg_debuggee(values_kinds values_state)
foreach(library values_kinds values_state)
    set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(${library} INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/${library}.modules)
endforeach()
target_link_libraries(values_state PUBLIC OpenMP::OpenMP_Fortran)
test_program(objects objects.f90 USES values_kinds values_state)
add_library(values_bare OBJECT dialect_bare.c)
target_compile_options(values_bare PRIVATE -g0)
test_program(dialect dialect_c.c dialect.f90 USES values_bare)
test_program(members members.cpp)
test_program(plain plain.cpp plain_other.cpp)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankdbg_test(values_tests
    SOURCES damaged_test.cpp dialect_test.cpp generated_test.cpp objects_test.cpp plain_test.cpp
            generated/expressions.cpp generated/programs.cpp
    USES rankdbg_test_support rankdbg_values)
