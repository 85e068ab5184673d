if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(generated_tests SOURCES generated_test.cpp generated/expressions.cpp generated/programs.cpp
             USES rankdbg_test_support rankdbg_values)
