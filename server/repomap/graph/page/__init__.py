"""A diagram as one HTML file that needs no network, for editors that cannot draw."""

from repomap.graph.page.document import page_of

__all__ = ["page_of"]
