include(GoogleTest)

# Tests and the programs that they debug stay out of bin, which holds only what users run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# All that the tests with the label `unit` need.
add_custom_target(unit_tests)

# rankdbg_test(NAME SOURCES ... USES ... [LABELS ...]): a GoogleTest program, one CTest test for each TEST.
# Every test carries NAME as a label too, so `ctest -L NAME` runs one program's tests. A program that
# uses neither of the libraries that start jobs and clusters also gets the label `unit`.
function(rankdbg_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES;LABELS" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    rankdbg_batch(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${ARG_USES} GTest::gmock GTest::gtest_main rankdbg_warnings)
    # Test code spends its time in the compiler, not in running.
    target_compile_options(${name} PRIVATE -O0)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         TEST_LIST discovered PROPERTIES TIMEOUT 120)

    if(NOT rankdbg_test_support IN_LIST ARG_USES AND NOT rankdbg_test_cluster IN_LIST ARG_USES)
        list(APPEND ARG_LABELS unit)
        list(REMOVE_DUPLICATES ARG_LABELS)
    endif()
    if(unit IN_LIST ARG_LABELS)
        add_dependencies(unit_tests ${name})
    endif()

    # gtest_discover_tests flattens a list among its PROPERTIES, so the labels are set afterwards.
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}_labels.cmake)
    file(WRITE ${script} "if(discovered)
    set_tests_properties(\${discovered} PROPERTIES LABELS \"${name};${ARG_LABELS}\")
    list(APPEND all_tests \${discovered})
endif()
unset(discovered)
")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# Every folder with a CMakeLists.txt is a suite. The suites use what programs and support define.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt$" "")
list(REMOVE_ITEM suites schedule)
set(ordered programs support ${suites})
list(REMOVE_DUPLICATES ordered)
foreach(suite IN LISTS ordered)
    if(suite IN_LIST suites)
        add_subdirectory(${suite})
        get_directory_property(added DIRECTORY ${suite} TESTS)
        list(APPEND added_tests ${added})
    endif()
endforeach()
add_subdirectory(schedule)
