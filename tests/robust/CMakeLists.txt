if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(robust_tests SOURCES faults_test.cpp limits_test.cpp soak_test.cpp strangers_test.cpp
             USES rankdbg_test_support rankdbg_wire)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../programs)
test_program(busy busy.c USES Threads::Threads)
