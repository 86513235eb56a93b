"""Symbols, imports and import resolution for each language."""
