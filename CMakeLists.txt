cmake_minimum_required(VERSION 3.20)
project(rankdbg VERSION 0.1.0 LANGUAGES C CXX)

option(RANKDBG_GUI "Build rankdbg-gui if Qt 6 and QScintilla are found" ON)
option(RANKDBG_TESTS "Build the tests if their libraries are found" ON)
option(RANKDBG_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(backend/model)
add_subdirectory(backend/io)
