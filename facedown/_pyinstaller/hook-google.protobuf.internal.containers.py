"""protobuf imports NumPy only when NumPy calls it, and that would double a bundle's size."""

excludedimports = ["numpy"]
