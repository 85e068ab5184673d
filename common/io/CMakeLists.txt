# Asio is slow to compile, so this layer and wire/tls.cpp hide it from all the others.
rankdbg_library(rankdbg_io USES rankdbg_base Threads::Threads)
