"""Markdown, reStructuredText and AsciiDoc, which are read line by line."""
