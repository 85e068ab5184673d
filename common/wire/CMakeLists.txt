rankdbg_library(rankdbg_wire
    SOURCES channel.cpp contact.cpp messages.cpp queries.cpp tls.cpp value_merger.cpp
    USES rankdbg_model rankdbg_io OpenSSL::SSL)
