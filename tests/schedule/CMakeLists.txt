# CTest reads this folder last, when it knows every test.
configure_file(schedule.cmake.in schedule.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/schedule.cmake)
