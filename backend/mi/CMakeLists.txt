# GDB gets its Python from the agent, so that no file need be found on the nodes.
set(scripts python/containers.py python/operators.py python/values.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(python "")
foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(APPEND python "${text}")
endforeach()
file(CONFIGURE OUTPUT operators_python.inc CONTENT "R\"python(@python@)python\"\n" @ONLY)

rankdbg_library(rankdbg_mi USES rankdbg_api rankdbg_io)
target_include_directories(rankdbg_mi PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_library(rankdbg-gdb MODULE preload/ptrace_wrapper.cpp)
target_compile_options(rankdbg-gdb PRIVATE -fno-exceptions)
target_link_libraries(rankdbg-gdb PRIVATE rankdbg_warnings ${CMAKE_DL_LIBS})
target_link_options(rankdbg-gdb PRIVATE LINKER:--as-needed)
set_target_properties(rankdbg-gdb PROPERTIES UNSANITIZED ON)
install(TARGETS rankdbg-gdb LIBRARY DESTINATION lib/rankdbg)
