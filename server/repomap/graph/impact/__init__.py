"""What a change reaches, and what it rests on: `report.impact_of`. Only its results load with a server."""

from repomap.graph.impact.results import Impact, ImpactRow

__all__ = ["Impact", "ImpactRow"]
