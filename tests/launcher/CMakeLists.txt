add_executable(launcher-probe probe.cpp)
target_link_libraries(launcher-probe PRIVATE rankdbg_guard rankdbg_warnings)
# One folder below the build's root, like bin, so that it finds rankdbg-guard as rankdbg does.
set_target_properties(launcher-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(launcher-probe rankdbg-guard)
