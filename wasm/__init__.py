"""The engine as WebAssembly: how it is built and packed, and what runs in the worker."""
