"""The code as a tree of boxes with the imports between its files: all that the diagram's viewer needs."""

from repomap.context.structure.results import Box, FileImport, Structure

__all__ = ["Box", "FileImport", "Structure"]
