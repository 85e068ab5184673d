# In the order that "auto" tries them. Sites that moved to Slurm often keep a qsub that wraps sbatch.
set(entries "")
foreach(name slurm lsf pbs gridengine)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/descriptions/${name}.toml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
    install(FILES ${file} DESTINATION share/doc/rankdbg/schedulers)
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)

rankdbg_library(rankdbg_scheduler GENERATED ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp USES rankdbg_io)
target_link_libraries(rankdbg_scheduler PRIVATE tomlplusplus::tomlplusplus)
