# The target `portable`: the programs of the tarball, for machines that lack our libraries. They are the
# same objects, linked again with those libraries inside. `cmake --install --component portable` puts them
# over the ordinary ones.
foreach(name ssl crypto edit tinfo bsd md)
    find_library(RANKDBG_STATIC_${name} lib${name}.a)
    if(NOT RANKDBG_STATIC_${name})
        message(STATUS "There is no target `portable`, and so no tarball: it needs lib${name}.a")
        return()
    endif()
    list(APPEND archives ${RANKDBG_STATIC_${name}})
endforeach()

# Debian has no archive of these two, but their headers hold all their code.
file(CONFIGURE OUTPUT portable/fmt.cpp CONTENT "#define FMT_HEADER_ONLY\n#include <fmt/format.h>\n")
file(CONFIGURE OUTPUT portable/toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
set(sources ${PROJECT_BINARY_DIR}/portable)
set_source_files_properties(${sources}/fmt.cpp PROPERTIES COMPILE_OPTIONS -fkeep-inline-functions)
add_library(rankdbg_headers_compiled STATIC EXCLUDE_FROM_ALL ${sources}/fmt.cpp ${sources}/toml.cpp)
target_compile_options(rankdbg_headers_compiled PRIVATE -ffunction-sections)
target_link_libraries(rankdbg_headers_compiled PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
set_target_properties(rankdbg_headers_compiled PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Gives all that a target links, with our own libraries as bare files, and without those above.
function(rankdbg_links_of target result)
    set(found "")
    set(pending ${target})
    set(seen ${target} fmt::fmt tomlplusplus::tomlplusplus OpenSSL::SSL OpenSSL::Crypto PkgConfig::libedit)
    while(pending)
        list(POP_FRONT pending next)
        get_target_property(links ${next} LINK_LIBRARIES)
        foreach(link IN LISTS links)
            if(NOT link OR link IN_LIST seen)
                continue()
            endif()
            list(APPEND seen ${link})
            set(type "")
            if(TARGET ${link} AND link MATCHES "^rankdbg")
                get_target_property(type ${link} TYPE)
            endif()
            if(type STREQUAL STATIC_LIBRARY)
                list(APPEND pending ${link})
                list(PREPEND found $<TARGET_FILE:${link}>)
            else()
                list(APPEND found ${link})
            endif()
        endforeach()
    endwhile()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

add_custom_target(portable)
get_property(programs GLOBAL PROPERTY RANKDBG_PROGRAMS)
list(REMOVE_ITEM programs rankdbg-rank) # needs libc alone as it is
foreach(program IN LISTS programs)
    set(twin ${program}-portable)
    if(program STREQUAL rankdbg-gui)
        find_package(Qt6 QUIET COMPONENTS Widgets) # its targets are known only in gui/
    endif()
    rankdbg_links_of(${program} links)
    add_executable(${twin} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${program}>)
    set_target_properties(${twin} PROPERTIES
        OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/portable LINKER_LANGUAGE CXX)
    target_link_libraries(${twin} PRIVATE
        -Wl,--start-group ${links} $<TARGET_FILE:rankdbg_headers_compiled> ${archives} -Wl,--end-group)
    target_link_options(${twin} PRIVATE LINKER:--gc-sections,--as-needed)
    if(NOT program STREQUAL rankdbg-gui) # Qt brings the C++ library, and a process must not have two
        target_link_options(${twin} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
    if(program STREQUAL rankdbg-agent)
        # libdw is under the LGPL, so the tarball has it as a shared library. Unlike RUNPATH, RPATH also finds
        # the libraries that it needs in turn.
        set_target_properties(${twin} PROPERTIES INSTALL_RPATH $ORIGIN/../lib/rankdbg/elfutils)
        target_link_options(${twin} PRIVATE LINKER:--disable-new-dtags)
    endif()
    add_dependencies(${twin} ${program} rankdbg_headers_compiled)
    add_dependencies(portable ${twin})
    install(TARGETS ${twin} RUNTIME DESTINATION bin COMPONENT portable EXCLUDE_FROM_ALL)
endforeach()
