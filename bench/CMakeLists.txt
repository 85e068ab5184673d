# One file for each benchmark. Each registers itself, so a new one needs no other change.
file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.cpp)
add_executable(rankdbg-bench EXCLUDE_FROM_ALL main.cpp measure.cpp ${benchmarks})
target_link_libraries(rankdbg-bench PRIVATE rankdbg_agent rankdbg_warnings)
target_include_directories(rankdbg-bench PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(rankdbg-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(rankdbg-bench rankdbg rankdbg-dap rankdbg-example)

target_link_libraries(rankdbg-bench PRIVATE rankdbg_diagnosis)
add_executable(call_cost EXCLUDE_FROM_ALL call_cost.c)
target_compile_options(call_cost PRIVATE -O2 -g)
target_link_libraries(call_cost PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
set_target_properties(call_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(rankdbg-bench call_cost)
