# Asio is slow to compile, so this layer and wire/tls.cpp hide it from all the others.
rankdbg_library(rankdbg_io
    SOURCES core_file.cpp descendants.cpp files.cpp loop.cpp process.cpp process_facts.cpp streams.cpp
    USES rankdbg_model Threads::Threads)
