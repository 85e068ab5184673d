rankdbg_library(rankdbg_wire USES rankdbg_api rankdbg_io OpenSSL::SSL)
