"""What a name in one file refers to, and who refers to a definition."""
