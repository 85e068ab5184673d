# Precompiled headers. Each is built once, and shared by all the targets whose flags fit it. They hold only other
# libraries' headers, so no edit of ours rebuilds them. Lint runs without them, and so finds a missing #include.
set(standard_headers
    <algorithm> <array> <charconv> <chrono> <cmath> <complex> <coroutine> <cstring> <deque> <filesystem> <functional>
    <map> <memory> <optional> <ranges> <set> <span> <sstream> <string> <unordered_map> <variant> <vector>
    <boost/describe/class.hpp> <boost/describe/enum.hpp> <fmt/core.h> <tl/expected.hpp>)
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")

# rankdbg_precompile(KIND [HEADERS ...] [USES ...] [OPTIONS ...])
function(rankdbg_precompile kind)
    cmake_parse_arguments(ARG "" "" "HEADERS;USES;OPTIONS" ${ARGN})
    set(target rankdbg_precompiled_${kind})
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
    target_precompile_headers(${target} PRIVATE ${standard_headers} ${ARG_HEADERS})
    target_link_libraries(${target} PRIVATE Boost::headers fmt::fmt tl::expected rankdbg_warnings ${ARG_USES})
    target_compile_options(${target} PRIVATE ${ARG_OPTIONS})
endfunction()

# Gives all that a target links, itself or through our own libraries.
function(rankdbg_all_uses target result)
    set(found "")
    set(pending ${target})
    while(pending)
        list(POP_FRONT pending next)
        get_target_property(links ${next} LINK_LIBRARIES)
        foreach(link IN LISTS links)
            if(link AND NOT link IN_LIST found)
                list(APPEND found ${link})
                if(TARGET ${link} AND link MATCHES "^rankdbg")
                    list(APPEND pending ${link})
                endif()
            endif()
        endforeach()
    endwhile()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

rankdbg_precompile(standard)
if(TARGET GTest::gmock)
    rankdbg_precompile(tests HEADERS <gmock/gmock.h> <gtest/gtest.h> USES GTest::gmock OPTIONS -O0)
endif()
if(TARGET rankdbg-gui)
    find_package(Qt6 REQUIRED COMPONENTS Gui) # its targets are known only in gui/
    rankdbg_precompile(qt USES Qt6::Gui
        HEADERS <QAbstractItemModel> <QAction> <QDateTime> <QDir> <QIcon> <QKeyEvent> <QObject> <QPainter> <QPalette>)
endif()

get_property(targets GLOBAL PROPERTY RANKDBG_BATCHED)
get_property(programs GLOBAL PROPERTY RANKDBG_PROGRAMS)
foreach(target IN LISTS targets programs)
    rankdbg_all_uses(${target} uses)
    get_target_property(options ${target} COMPILE_OPTIONS)
    set(kind "")
    if(NOT fmt::fmt IN_LIST uses)
        continue()
    elseif(NOT -O0 IN_LIST options)
        if(Qt6::Gui IN_LIST uses)
            set(kind qt)
        elseif(NOT uses MATCHES "Qt6::")
            set(kind standard)
        endif()
    elseif(GTest::gmock IN_LIST uses AND NOT uses MATCHES "Qt6::") # Qt adds -fPIC
        set(kind tests)
    endif()
    if(kind)
        target_precompile_headers(${target} REUSE_FROM rankdbg_precompiled_${kind})
    endif()
endforeach()
