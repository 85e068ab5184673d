# Like the preload library each needs libc alone, so it carries what it uses of the C++ library, hidden.
function(rankdbg_check_library folder)
    set(name rankdbg-check-${folder})
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp ${folder}/*.cpp ${folder}/*/*.cpp)
    add_library(${name} MODULE ${sources} ${ARGN})
    rankdbg_batch(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/launcher)
    target_compile_options(${name} PRIVATE -O2 -g0 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                           -fvisibility=hidden -ftls-model=initial-exec -fno-sanitize=all)
    target_link_libraries(${name} PRIVATE rankdbg_rank_abi rankdbg_warnings Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc -fno-sanitize=all LINKER:--no-undefined
                        LINKER:--as-needed LINKER:--gc-sections LINKER:--version-script=${exports})
    set_target_properties(${name} PROPERTIES UNSANITIZED ON LINK_DEPENDS ${exports})
    install(TARGETS ${name} LIBRARY DESTINATION lib/rankdbg)
endfunction()

file(GLOB calls CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} calls/*.cpp)
rankdbg_check_library(mpi ${calls} ../preload/mpi_library.cpp)
rankdbg_check_library(run ${calls} ../preload/mpi_library.cpp)
target_link_libraries(rankdbg-check-run PRIVATE rankdbg_runs)

rankdbg_check_library(memory)
# The wrappers' own frames show in a stop, and std::bad_alloc and a sanitizer's unwinder pass through them.
target_compile_options(rankdbg-check-memory PRIVATE -fno-optimize-sibling-calls -fno-omit-frame-pointer
                       -fasynchronous-unwind-tables)
# Its own strings must not reach an operator new that the program has replaced.
target_link_options(rankdbg-check-memory PRIVATE LINKER:-Bsymbolic-functions)
