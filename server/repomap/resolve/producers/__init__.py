"""The edges that one file owns: those of its imports, its names, its strings and its definitions."""
