# With the `fuzz` preset these are libFuzzer programs. Otherwise each runs its seeds, and seeded mutations of
# them, as a test.
if(NOT RANKDBG_FUZZ)
    add_library(fuzz_replay STATIC replay.cpp)
    target_link_libraries(fuzz_replay PRIVATE rankdbg_warnings)
endif()
add_custom_target(fuzzers)

function(fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN} rankdbg_warnings)
    add_dependencies(fuzzers fuzz_${name})
    if(RANKDBG_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
        add_test(NAME Fuzz.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}.txt)
    endif()
endfunction()

fuzzer(commands rankdbg_model)
fuzzer(dap rankdbg_dap)
fuzzer(mi rankdbg_mi)
fuzzer(wire rankdbg_wire)
