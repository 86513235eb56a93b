"""The module diagram: `drawing.draw`, a pure function of a snapshot. Only its results load with a server."""

from repomap.graph.diagram.results import Cycle, Diagram, Import, Module, ModuleEdge

__all__ = ["Cycle", "Diagram", "Import", "Module", "ModuleEdge"]
