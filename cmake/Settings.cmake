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
    # Without these two, ccache stores nothing that makes or uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_library(rankdbg_warnings INTERFACE)
# Designated initialisers leave optional fields out on purpose.
target_compile_options(rankdbg_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${RANKDBG_WERROR}>:-Werror>)
# GCC 13 suspects every function that takes a temporary and returns a reference.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(rankdbg_warnings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(RANKDBG_SANITIZE)
    include(${CMAKE_CURRENT_LIST_DIR}/Sanitize.cmake)
endif()

# rankdbg_batch(TARGET): compiles the target's sources several to a translation unit. A source spends most of
# its time in the headers that it shares with its neighbours. Names in anonymous namespaces must therefore differ
# within a folder.
function(rankdbg_batch target)
    set_property(GLOBAL APPEND PROPERTY RANKDBG_BATCHED ${target})
    if(NOT RANKDBG_BATCH)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes a batch's sources for headers, and would warn of their anonymous namespaces.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    set(folders "")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        list(APPEND folders ${folder})
        list(APPEND in_${folder} ${source})
    endforeach()
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
        # At most 10 in a batch, so that one edit costs little and the cores stay evenly busy.
        list(LENGTH in_${folder} count)
        math(EXPR batches "(${count} + 9) / 10")
        set(index 0)
        foreach(source IN LISTS in_${folder})
            math(EXPR batch "${index} * ${batches} / ${count}")
            math(EXPR index "${index} + 1")
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
        endforeach()
    endforeach()
endfunction()

# rankdbg_library(NAME [FOLDERS ...] [SOURCES ...] [GENERATED ...] USES ...): one layer, which can link only what
# USES names. It has the sources in FOLDERS and those listed. Without either it has every source below this
# folder, except main.cpp and the folders that have a CMakeLists.txt of their own.
function(rankdbg_library name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;SOURCES;GENERATED;USES" ${ARGN})
    if(NOT ARG_FOLDERS AND NOT ARG_SOURCES)
        file(GLOB ARG_FOLDERS CONFIGURE_DEPENDS *)
        list(APPEND ARG_FOLDERS .)
    endif()
    foreach(folder IN LISTS ARG_FOLDERS)
        cmake_path(ABSOLUTE_PATH folder OUTPUT_VARIABLE path)
        if(IS_DIRECTORY ${path} AND (folder STREQUAL . OR NOT EXISTS ${path}/CMakeLists.txt))
            file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${path}/*.cpp)
            list(APPEND ARG_SOURCES ${found})
        endif()
    endforeach()
    list(REMOVE_ITEM ARG_SOURCES main.cpp)
    add_library(${name} STATIC ${ARG_SOURCES})
    rankdbg_batch(${name})
    target_sources(${name} PRIVATE ${ARG_GENERATED})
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
