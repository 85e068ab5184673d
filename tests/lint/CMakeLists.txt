foreach(tool Layers Tidy)
    add_test(NAME Lint.${tool} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint-test ${tool} ${PROJECT_SOURCE_DIR})
    set_tests_properties(Lint.${tool} PROPERTIES LABELS lint_tests SKIP_RETURN_CODE 77 TIMEOUT 120)
endforeach()
