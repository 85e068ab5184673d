# The adapter is tested from outside, by clients that others wrote. vscode.test.js and neovim.test.js have
# commands of their own in ./dev.
find_program(NODE node)
if(NOT NODE OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules OR NOT TARGET test_programs)
    message(STATUS "Not testing the editor adapter: it needs MPI, Node.js and tools/install-npm")
    return()
endif()
foreach(suite breakpoints checks cluster data emacs ending everyday protocol running scale)
    add_test(NAME Dap.${suite} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.js)
    set_tests_properties(Dap.${suite} PROPERTIES
        LABELS dap_tests TIMEOUT 300 ENVIRONMENT RANKDBG_BUILD=${PROJECT_BINARY_DIR})
endforeach()
