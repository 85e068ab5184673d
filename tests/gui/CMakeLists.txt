if(NOT TARGET rankdbg-gui)
    return()
endif()
find_package(Qt6 6.4 QUIET COMPONENTS Widgets Test)
find_program(XVFB_RUN xvfb-run)
if(NOT Qt6Test_FOUND OR NOT XVFB_RUN OR NOT TARGET rankdbg-example)
    message(STATUS "Not building the GUI's tests: they need Qt Test, xvfb-run and the example")
    return()
endif()

# One program for all suites, since each link of Qt is slow.
add_executable(rankdbg_gui_tests
    bug_test.cpp cluster_test.cpp data_test.cpp launch_test.cpp local_test.cpp main.cpp model_test.cpp
    panel_test.cpp source_test.cpp user.cpp)
rankdbg_batch(rankdbg_gui_tests)
# The include guards of the headers that moc cannot parse: see gui/CMakeLists.txt.
set_target_properties(rankdbg_gui_tests PROPERTIES
    AUTOMOC ON AUTOMOC_MOC_OPTIONS "-D_GLIBCXX_CONCEPTS;-D_COMPARE;-D_GLIBCXX_COROUTINE")
target_link_libraries(rankdbg_gui_tests
    PRIVATE rankdbg_gui_widgets rankdbg_test_cluster Qt6::Test rankdbg_warnings)
target_compile_options(rankdbg_gui_tests PRIVATE -O0)
target_compile_definitions(rankdbg_gui_tests PRIVATE
    RANKDBG_BIN_DIR="${PROJECT_BINARY_DIR}/bin" RANKDBG_EXAMPLE_DIR="${PROJECT_SOURCE_DIR}/examples"
    RANKDBG_PROGRAM_DIR="${PROJECT_BINARY_DIR}/tests/programs" RANKDBG_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(rankdbg_gui_tests rankdbg rankdbg-agent rankdbg-example rankdbg-guard rankdbg-gui rankdbg-job
                 rankdbg-preload crash_cpp ring threads tiles)

foreach(suite models launch local panels source data bugs cluster)
    add_test(NAME gui.${suite}
             COMMAND ${XVFB_RUN} -a -s "-screen 0 1366x768x24" $<TARGET_FILE:rankdbg_gui_tests> ${suite})
    # Two xvfb-run that start at once can choose the same display.
    set_tests_properties(gui.${suite} PROPERTIES
        ENVIRONMENT QTEST_FUNCTION_TIMEOUT=600000 # Qt 6.4 can count it from the start of the suite
        LABELS gui TIMEOUT 600 RESOURCE_LOCK xvfb SKIP_REGULAR_EXPRESSION "SKIP +: [A-Za-z:]+initTestCase")
endforeach()
