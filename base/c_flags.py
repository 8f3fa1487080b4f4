"""What the native build and the WebAssembly build must agree on. setup.py runs this file."""

INCLUDE_FOLDERS = ("engine", "search", "authoring/learning")
# Fused multiply-add rounds differently, and one seed must give one answer on every processor.
ROUNDING_FLAGS = ("-ffp-contract=off", "-fno-math-errno")
