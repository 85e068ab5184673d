set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
file(READ report/style.css style)
configure_file(report/style.cpp.in report_style.cpp @ONLY)

rankdbg_library(rankdbg_cli
    SOURCES arguments.cpp config_file.cpp console.cpp driver.cpp prompt.cpp serve.cpp
            option_set.cpp option_table.cpp text_view.cpp housekeeping.cpp
            preparation.cpp inside/caller.cpp inside/host.cpp
            live_job.cpp saved_report.cpp
            script/check.cpp script/interpreter.cpp script/interpreter_hits.cpp script/reader.cpp script/saved_commands.cpp script/statement.cpp
            report/files.cpp report/html.cpp report/html_plots.cpp report/html_ranks.cpp report/html_stacks.cpp
            report/html_values.cpp report/html_waiting.cpp report/json.cpp report/junit.cpp report/markup.cpp
            report/recorder.cpp report/replay.cpp report/report.cpp report/reporter.cpp report/text.cpp
            report/time_limit.cpp report/verdict.cpp report/wording.cpp ${CMAKE_CURRENT_BINARY_DIR}/report_style.cpp
    USES rankdbg_session CLI11::CLI11 tomlplusplus::tomlplusplus PkgConfig::libedit)
rankdbg_program(rankdbg SOURCES main.cpp USES rankdbg_cli)
add_dependencies(rankdbg rankdbg-agent rankdbg-guard rankdbg-job rankdbg-preload rankdbg-rank)
