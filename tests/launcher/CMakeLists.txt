add_executable(launcher-probe probe.cpp)
target_link_libraries(launcher-probe PRIVATE rankdbg_guard rankdbg_warnings)
# One folder below the build's root, like bin, so that it finds rankdbg-guard as rankdbg does.
set_target_properties(launcher-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(launcher-probe rankdbg-guard)

set(stand_ins ${CMAKE_CURRENT_BINARY_DIR}/stand-ins)
file(MAKE_DIRECTORY ${stand_ins})
foreach(command bjobs bkill bqueues bsub pbsnodes qdel qselect qstat qsub ssh)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stand-in ${stand_ins}/${command} SYMBOLIC)
endforeach()

rankdbg_test(launcher_tests
    SOURCES cluster_test.cpp description_test.cpp launcher_test.cpp local_test.cpp
    USES rankdbg_guard rankdbg_test_cluster)
target_compile_definitions(launcher_tests
    PRIVATE RANKDBG_PROBE="$<TARGET_FILE:launcher-probe>" RANKDBG_STAND_INS="${stand_ins}")
add_dependencies(launcher_tests launcher-probe)
