# rankdbg-dap, the adapter for editors.
