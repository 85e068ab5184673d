cmake_minimum_required(VERSION 3.20)
project(rankdbg VERSION 0.1.0 LANGUAGES C CXX)

option(RANKDBG_GUI "Build rankdbg-gui if Qt 6 and QScintilla are found" ON)
option(RANKDBG_TESTS "Build the tests if their libraries are found" ON)
option(RANKDBG_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(backend/model)
add_subdirectory(backend/io)

include(cmake/Debuggees.cmake)
if(MPI_Fortran_FOUND)
    add_subdirectory(examples)
else()
    message(STATUS "Not building the example: it needs a Fortran compiler and MPI")
endif()

if(RANKDBG_TESTS)
    find_package(GTest CONFIG QUIET)
    if(TARGET GTest::gmock)
        enable_testing()
        add_subdirectory(tests)
    else()
        message(STATUS "Not building the tests: they need GoogleTest and GoogleMock")
    endif()
endif()
