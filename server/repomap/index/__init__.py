"""The SQLite index of one workspace, and the sync that keeps it equal to the files."""
