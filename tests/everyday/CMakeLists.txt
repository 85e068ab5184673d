rankdbg_test(everyday_unit_tests SOURCES names_test.cpp text_test.cpp USES rankdbg_session LABELS unit)

if(NOT TARGET rankdbg_test_support)
    return()
endif()
# Beside the other programs, where the tests look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
test_program(everyday everyday.c)
test_program(everyday_fortran fields.f90)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankdbg_test(everyday_tests SOURCES looking_test.cpp sources_test.cpp stopping_test.cpp USES rankdbg_test_support)
