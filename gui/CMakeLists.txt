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
# moc fails on libstdc++'s <concepts> and <compare> unless a Qt header came first. These are their include guards.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS -D_COMPARE)

# No widgets here: the linker keeps the session and the item models apart from them.
rankdbg_library(rankdbg_gui_models FOLDERS launch models session
    SOURCES look/colors.cpp look/icons.cpp look/number_text.cpp
    USES rankdbg_client rankdbg_command_syntax Qt6::Gui)

rankdbg_library(rankdbg_gui_widgets FOLDERS arrays checks docks source variables window
    SOURCES look/theme.cpp look/widgets.cpp
    USES rankdbg_gui_models Qt6::Widgets ${QSCINTILLA_LIBRARY})
target_include_directories(rankdbg_gui_widgets SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})

rankdbg_program(rankdbg-gui SOURCES main.cpp USES rankdbg_gui_widgets)
add_dependencies(rankdbg-gui rankdbg)

# The Help menu reads the manual where an installation has it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/rankdbg)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/rankdbg/docs SYMBOLIC)
