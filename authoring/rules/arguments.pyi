# It offers nothing to Python.
