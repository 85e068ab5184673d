rankdbg_library(rankdbg_cli
    SOURCES arguments.cpp config_file.cpp console.cpp driver.cpp prompt.cpp script.cpp serve.cpp
            option_set.cpp option_table.cpp text_view.cpp housekeeping.cpp
            preparation.cpp inside/caller.cpp inside/host.cpp
    USES rankdbg_session CLI11::CLI11 tomlplusplus::tomlplusplus PkgConfig::libedit)
rankdbg_program(rankdbg SOURCES main.cpp USES rankdbg_cli)
add_dependencies(rankdbg rankdbg-agent rankdbg-guard rankdbg-job rankdbg-preload rankdbg-rank)
