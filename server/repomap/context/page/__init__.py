"""The diagram's viewer, and the one HTML file that holds it with a structure. VS Code bundles the same `viewer`."""

from repomap.context.page.document import page_of, trace_page_of

__all__ = ["page_of", "trace_page_of"]
