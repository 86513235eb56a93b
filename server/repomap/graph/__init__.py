"""How files and symbols depend on each other."""
