cmake_minimum_required(VERSION 3.20)
project(rankdbg VERSION 0.1.0 LANGUAGES C CXX)

option(RANKDBG_GUI "Build rankdbg-gui if Qt 6 and QScintilla are found" ON)
option(RANKDBG_TESTS "Build the tests if their libraries are found" ON)
option(RANKDBG_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(RANKDBG_FUZZ "Link the fuzz targets with libFuzzer" OFF)
option(RANKDBG_BATCH "Compile the sources of a folder in batches, which share their headers" ON)
option(RANKDBG_PRECOMPILE "With GCC, precompile the headers of other libraries" ON)
option(Boost_USE_STATIC_LIBS "Link Boost.Context into the agent" ON)
option(RANKDBG_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

# From the lowest layer up.
foreach(layer common/base common/rank_abi common/api common/present common/io common/wire common/runs
              launcher/preload launcher/checks launcher/scheduler launcher/guard launcher/supervisor
              backend/syntax backend/syntax/commands backend/symbols backend/index backend/values
              backend/filters backend/patching backend/diagnosis backend/mi backend/agent backend/session cli client
              plugins/dap gui)
    add_subdirectory(${layer})
endforeach()

include(cmake/Debuggees.cmake)
if(MPI_Fortran_FOUND)
    add_subdirectory(examples)
    add_subdirectory(bench)
else()
    message(STATUS "Not building the example: it needs a Fortran compiler and MPI")
endif()

include(cmake/Install.cmake)

if(RANKDBG_TESTS)
    find_package(GTest CONFIG QUIET)
    if(TARGET GTest::gmock)
        enable_testing()
        add_subdirectory(tests)
    else()
        message(STATUS "Not building the tests: they need GoogleTest and GoogleMock")
    endif()
endif()

# Last, since it looks at what each target has come to link.
if(RANKDBG_PRECOMPILE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    include(cmake/Precompile.cmake)
endif()
