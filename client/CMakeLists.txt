# What the window and the editor adapter share. It does no I/O, and knows neither Qt nor the event loop.
rankdbg_library(rankdbg_client USES rankdbg_api rankdbg_present)
