"""Sentences that a model wrote about what the code does for its users: their file, and finding them again."""
