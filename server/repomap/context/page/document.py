"""Put a viewer and what it draws into one page that needs no network."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from urllib.parse import urlsplit

from repomap.base.errors import InvalidRequestError
from repomap.base.wire import to_wire
from repomap.context.structure import Structure
from repomap.graph.diagram import Diagram
from repomap.graph.trace import Trace

# In order of dependence. A page that is opened from a file may load no module, so they become one script.
_SHARED_MODULES = ("tree", "view", "layout", "elements", "colours", "drawing", "viewport")
_LINKAGE = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def page_of(structure: Structure, start: Diagram, links: str, *, tests: bool, type_only: bool) -> str:
    """Return the page, which opens at the focus and depth of `start`. A file's link is `links` and then its path."""
    if urlsplit(links).scheme not in ("", "file", "http", "https"):
        raise InvalidRequestError(f"`links` must be a relative path, or an http, https or file URL, not {links!r}.")
    depth = start.depth if start.focus else max(1, start.depth - 1)  # the viewer does not count the main folder
    options = {"focus": "" if start.focus == "." else start.focus, "depth": depth}
    options |= {"tests": tests, "typeOnly": type_only}
    values = {"structure": to_wire(structure, Path()), "options": options, "links": f"{links.rstrip('/') or '.'}/"}
    return _document(f"Dependencies of {structure.boxes[0].label}", ("viewer", "page"), values)


def trace_page_of(trace: Trace, root: Path, *, callers: bool) -> str:
    """Return the picture of a trace as a page, whose links lead to the files below `root`."""
    title = f"Calls {'to' if callers else 'from'} {trace.steps[0].symbol}" if trace.steps else "Calls"
    values = {"trace": to_wire(trace, root), "root": root.as_uri(), "callers": callers}
    return _document(title, ("calls", "calls-page"), values)


def _document(title: str, modules: Sequence[str], values: Mapping[str, object]) -> str:
    viewer = resources.files(__package__) / "viewer"
    sources = ((viewer / f"{name}.js").read_text("utf-8") for name in (*_SHARED_MODULES, *modules))
    script = "".join(_LINKAGE.sub("", source) for source in sources)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    data = json.dumps(values, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width">
<title>{html.escape(title)}</title>
<style>{(viewer / "viewer.css").read_text("utf-8")}</style>
</head>
<body>
<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""
