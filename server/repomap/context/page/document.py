"""Put the viewer and a structure into one page that needs no network."""

import base64
import hashlib
import html
import json
import re
from importlib import resources
from pathlib import Path
from urllib.parse import urlsplit

from repomap.base.errors import InvalidRequestError
from repomap.base.wire import to_wire
from repomap.context.structure import Structure
from repomap.graph.diagram import Diagram

# In order of dependence. A page that is opened from a file may load no module, so they become one script.
_MODULES = ("tree", "view", "layout", "elements", "drawing", "viewport", "viewer", "page")
_LINKAGE = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def page_of(structure: Structure, start: Diagram, links: str, *, tests: bool, type_only: bool) -> str:
    """Return the page, which opens at the focus and depth of `start`. A file's link is `links` and then its path."""
    if urlsplit(links).scheme not in ("", "file", "http", "https"):
        raise InvalidRequestError(f"`links` must be a relative path, or an http, https or file URL, not {links!r}.")
    depth = start.depth if start.focus else max(1, start.depth - 1)  # the viewer does not count the main folder
    options = {"focus": "" if start.focus == "." else start.focus, "depth": depth}
    options |= {"tests": tests, "typeOnly": type_only}
    viewer = resources.files(__package__) / "viewer"
    script = "".join(_LINKAGE.sub("", (viewer / f"{name}.js").read_text("utf-8")) for name in _MODULES)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    values = {"structure": to_wire(structure, Path()), "options": options, "links": f"{links.rstrip('/') or '.'}/"}
    data = json.dumps(values, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width">
<title>Dependencies of {html.escape(structure.boxes[0].label)}</title>
<style>{(viewer / "viewer.css").read_text("utf-8")}</style>
</head>
<body>
<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""
