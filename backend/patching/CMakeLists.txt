# conda-forge has no Zydis, and ./dev must build from conda-forge alone.
find_library(RANKDBG_ZYDIS Zydis)
find_path(RANKDBG_ZYDIS_HEADERS Zydis/Encoder.h) # which came with version 4
if(RANKDBG_ZYDIS AND RANKDBG_ZYDIS_HEADERS)
    rankdbg_library(rankdbg_patching USES rankdbg_filters ${RANKDBG_ZYDIS})
    target_include_directories(rankdbg_patching SYSTEM PRIVATE ${RANKDBG_ZYDIS_HEADERS})
else()
    message(STATUS "Conditions will not run inside the ranks: that needs Zydis 4")
    rankdbg_library(rankdbg_patching SOURCES stub.cpp USES rankdbg_filters)
    target_compile_definitions(rankdbg_patching PRIVATE RANKDBG_WITHOUT_ZYDIS)
endif()
