set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
file(READ report/style.css style)
configure_file(report/style.cpp.in report_style.cpp @ONLY)

rankdbg_library(rankdbg_cli GENERATED ${CMAKE_CURRENT_BINARY_DIR}/report_style.cpp
    USES rankdbg_session CLI11::CLI11 tomlplusplus::tomlplusplus PkgConfig::libedit)
rankdbg_program(rankdbg SOURCES main.cpp USES rankdbg_cli)
add_dependencies(rankdbg rankdbg-agent rankdbg-check-memory rankdbg-check-mpi rankdbg-check-run rankdbg-gdb
                 rankdbg-guard rankdbg-job rankdbg-preload rankdbg-rank)
