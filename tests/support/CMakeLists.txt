if(NOT TARGET test_programs)
    return()
endif()
rankdbg_library(rankdbg_test_support SOURCES debugger.cpp replies.cpp sandbox.cpp USES rankdbg_io rankdbg_command_syntax rankdbg_present GTest::gmock)
target_compile_options(rankdbg_test_support PRIVATE -O0)
# In a file of their own, so that a checkout elsewhere compiles only that anew.
configure_file(folders.cpp.in folders.cpp @ONLY)
target_sources(rankdbg_test_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/folders.cpp)
add_dependencies(rankdbg_test_support rankdbg rankdbg-example test_programs)
