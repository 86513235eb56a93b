"""Which files of a workspace are read, and how their bytes become lines."""
