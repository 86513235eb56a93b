"""The module diagram: a pure function of a snapshot."""

from repomap.graph.diagram.drawing import draw
from repomap.graph.diagram.results import Cycle, Diagram, Import, Module, ModuleEdge

__all__ = ["Cycle", "Diagram", "Import", "Module", "ModuleEdge", "draw"]
