set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installed one, so programs find each other the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rankdbg)

# With no build type: -O1 keeps most of -O2's speed in this I/O-bound code and compiles much faster.
if(NOT CMAKE_BUILD_TYPE)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_library(rankdbg_warnings INTERFACE)
# Designated initialisers leave optional fields out on purpose.
target_compile_options(rankdbg_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${RANKDBG_WERROR}>:-Werror>)
if(RANKDBG_SANITIZE)
    include(${CMAKE_CURRENT_LIST_DIR}/Sanitize.cmake)
endif()

# rankdbg_library(NAME SOURCES ... USES ...): one layer. USES are the only layers that it can link.
function(rankdbg_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
    add_library(${name} STATIC ${ARG_SOURCES})
    get_filename_component(parent ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
    target_include_directories(${name} PUBLIC ${parent})
    target_link_libraries(${name} PUBLIC ${ARG_USES} PRIVATE rankdbg_warnings)
endfunction()

# rankdbg_program(NAME SOURCES ... USES ...): a program that is installed to bin.
function(rankdbg_program name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE ${ARG_USES} rankdbg_warnings)
    install(TARGETS ${name} RUNTIME DESTINATION bin)
    set_property(GLOBAL APPEND PROPERTY RANKDBG_PROGRAMS ${name})
endfunction()
