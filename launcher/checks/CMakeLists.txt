# Like the preload library it needs libc alone, so it carries what it uses of the C++ library, hidden.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp mpi/*.cpp mpi/*/*.cpp)
add_library(rankdbg-check-mpi MODULE ${sources} ../preload/mpi_library.cpp)
rankdbg_batch(rankdbg-check-mpi)
target_include_directories(rankdbg-check-mpi PRIVATE ${PROJECT_SOURCE_DIR}/launcher)
target_compile_options(rankdbg-check-mpi PRIVATE -O2 -g0 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                       -fvisibility=hidden -ftls-model=initial-exec -fno-sanitize=all)
target_link_libraries(rankdbg-check-mpi PRIVATE rankdbg_rank_abi rankdbg_warnings Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(rankdbg-check-mpi PRIVATE -static-libstdc++ -static-libgcc -fno-sanitize=all LINKER:--no-undefined
                    LINKER:--as-needed LINKER:--gc-sections LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(rankdbg-check-mpi PROPERTIES UNSANITIZED ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS rankdbg-check-mpi LIBRARY DESTINATION lib/rankdbg)
