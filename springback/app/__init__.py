"""The local app. Its forms come from the declarations, and its buttons call the Python API."""
