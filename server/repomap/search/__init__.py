"""Ranking: from a question to the lines that answer it."""
