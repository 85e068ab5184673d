rankdbg_test(report_unit_tests SOURCES reading_test.cpp drawing_test.cpp resuming_test.cpp USES rankdbg_cli)

if(NOT TARGET rankdbg_test_support)
    return()
endif()
# Beside the other programs, where the tests look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
test_program(unruly unruly.c)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankdbg_test(report_tests SOURCES report_test.cpp script_test.cpp snapshot_test.cpp tutorial_test.cpp
             USES rankdbg_cli rankdbg_test_support rankdbg_test_cluster)
