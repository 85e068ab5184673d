if(NOT RANKDBG_GUI)
    message(STATUS "rankdbg-gui is not built: RANKDBG_GUI is off")
    return()
endif()

find_package(Qt6 6.4 QUIET COMPONENTS Widgets)
if(Qt6Widgets_FOUND)
    # QScintilla ships no CMake package; it installs beside Qt's own headers.
    get_target_property(qt_includes Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
    find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${qt_includes})
    find_library(QSCINTILLA_LIBRARY NAMES qscintilla2_qt6 qscintilla2-qt6)
endif()
if(NOT Qt6Widgets_FOUND OR NOT QSCINTILLA_INCLUDE_DIR OR NOT QSCINTILLA_LIBRARY)
    message(STATUS "rankdbg-gui is not built: it needs Qt 6.4 and QScintilla "
                   "(Debian: qt6-base-dev libqscintilla2-qt6-dev)")
    return()
endif()

set(CMAKE_AUTOMOC ON)
# Qt 6.4's moc fails on libstdc++'s <concepts> unless a Qt header came first. This is its include guard.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# No widgets here: the linker keeps the client and the item models apart from them.
rankdbg_library(rankdbg_gui_models
    SOURCES client/connection.cpp client/form_checks.cpp client/form_fields.cpp client/form_options.cpp
            client/inspector.cpp client/job_picture.cpp client/launch.cpp client/launch_form.cpp
            client/line_anchors.cpp client/probe.cpp client/program_memory.cpp
            client/session.cpp client/stored.cpp client/watch_table.cpp client/wording.cpp
            look/colors.cpp look/icons.cpp
            models/array_model.cpp models/breakpoint_model.cpp models/file_model.cpp models/hang_model.cpp
            models/locals_model.cpp models/output_model.cpp models/rank_coloring.cpp models/rank_model.cpp
            models/stack_model.cpp models/thread_model.cpp models/tree_model.cpp models/watch_model.cpp
    USES rankdbg_model Qt6::Gui)

rankdbg_library(rankdbg_gui_widgets
    SOURCES docks/array_dock.cpp docks/array_picture.cpp docks/breakpoint_dock.cpp docks/console_dock.cpp
            docks/hang_dock.cpp docks/locals_dock.cpp docks/output_dock.cpp docks/rank_dock.cpp
            docks/rank_map_view.cpp docks/stack_dock.cpp docks/thread_dock.cpp docks/wait_graph.cpp
            docks/watch_dock.cpp look/theme.cpp look/widgets.cpp
            source/breakpoint_dialog.cpp source/file_picker.cpp source/find_bar.cpp source/lexers.cpp
            source/line_actions.cpp source/source_editor.cpp source/source_view.cpp
            window/banner.cpp window/focus_bar.cpp window/launch_panel.cpp window/main_window.cpp
            window/run_controls.cpp window/start_page.cpp window/status_bar.cpp window/waiting_page.cpp
            window/workspace.cpp
    USES rankdbg_gui_models Qt6::Widgets ${QSCINTILLA_LIBRARY})
target_include_directories(rankdbg_gui_widgets SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})

rankdbg_program(rankdbg-gui SOURCES main.cpp USES rankdbg_gui_widgets)
add_dependencies(rankdbg-gui rankdbg)
