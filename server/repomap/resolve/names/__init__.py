"""What a name in one file refers to, and how sure that is."""
