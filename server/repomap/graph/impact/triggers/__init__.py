"""What can make a piece of code run: its uses, and the requests, templates, fixtures and frameworks that lead to it."""

from repomap.graph.impact.triggers.model import Strength, Trigger
from repomap.graph.impact.triggers.places import triggers_of

__all__ = ["Strength", "Trigger", "triggers_of"]
