"""Find where things are handled in a codebase, and how its parts depend on each other."""
