# What is installed beside the programs. Nothing names the prefix, so an installed tree can be moved.
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

set(manual ${PROJECT_BINARY_DIR}/share/man/man1/rankdbg.1)
add_custom_command(OUTPUT ${manual}
    COMMAND ${CMAKE_COMMAND} -DRANKDBG=$<TARGET_FILE:rankdbg> -DVERSION=${PROJECT_VERSION} -DOUTPUT=${manual}
            -P ${packaging}/manual.cmake
    DEPENDS rankdbg ${packaging}/manual.cmake ${packaging}/rankdbg.1.in)
add_custom_target(rankdbg-manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION share/man/man1)

# All that `cmake --install` needs.
get_property(programs GLOBAL PROPERTY RANKDBG_PROGRAMS)
add_custom_target(products)
add_dependencies(products ${programs} rankdbg-check-memory rankdbg-check-mpi rankdbg-check-run rankdbg-gdb rankdbg-preload rankdbg-manual)

install(FILES ${packaging}/completion.bash DESTINATION share/bash-completion/completions RENAME rankdbg)
install(FILES ${packaging}/modulefile DESTINATION share/rankdbg/modulefiles/rankdbg RENAME ${PROJECT_VERSION})
install(FILES LICENSE README.md DESTINATION share/doc/rankdbg)
install(DIRECTORY docs examples DESTINATION share/doc/rankdbg PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY plugins/editors DESTINATION share/doc/rankdbg/plugins)
if(TARGET rankdbg-gui)
    install(FILES ${packaging}/rankdbg.desktop DESTINATION share/applications)
    install(FILES ${packaging}/rankdbg.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
