rankdbg_test(model_tests SOURCES commands_test.cpp json_test.cpp ranks_test.cpp USES rankdbg_command_syntax rankdbg_present LABELS unit)

find_package(rapidcheck CONFIG QUIET)
if(rapidcheck_FOUND)
    target_sources(model_tests PRIVATE properties_test.cpp)
    target_link_libraries(model_tests PRIVATE rapidcheck)
else()
    message(STATUS "Not building the property tests: they need RapidCheck")
endif()
