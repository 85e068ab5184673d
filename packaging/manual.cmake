# Writes the man page, with the forms and options of `rankdbg --help`, so that the two cannot differ.
# cmake -DRANKDBG=PROGRAM -DVERSION=V -DOUTPUT=FILE -P manual.cmake
execute_process(COMMAND ${RANKDBG} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REGEX REPLACE "`([^`\n]*)`" "\\\\fB\\1\\\\fR" help "${help}")
string(REGEX MATCH "\n\n(  rankdbg [^\n]*\n)+" forms "${help}")
string(REGEX MATCH "\n[A-Z][a-z]+:\n.*" options "${help}")

string(REGEX REPLACE "\n  (rankdbg)(( [^ \n]+)+)  +([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR\\2\n\\4" forms "${forms}")
# A long name is followed by a line break, and a short one by blanks.
string(REGEX REPLACE "\n  (-[^ \n]+)(( [^ \n]+)?)( \n| |\n) +" "\n.TP\n\\\\fB\\1\\\\fR\\\\fI\\2\\\\fR\n" options "${options}")
string(REGEX REPLACE "\n+([A-Z][a-z]+):\n" "\n.SS \\1\n" options "${options}")
foreach(part forms options)
    string(REPLACE "-" "\\-" ${part} "${${part}}")
    string(STRIP "${${part}}" ${part})
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/rankdbg.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
