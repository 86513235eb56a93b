"""What a change reaches, and what it rests on."""

from repomap.graph.impact.report import impact_of
from repomap.graph.impact.results import Impact, ImpactRow

__all__ = ["Impact", "ImpactRow", "impact_of"]
