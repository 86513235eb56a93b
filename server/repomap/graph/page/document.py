"""Put the drawing, its style and its script into one page."""

import html
import secrets
from importlib import resources
from string import Template
from xml.etree import ElementTree

from repomap.graph.diagram import Diagram
from repomap.graph.page.dot import dot_of, printable
from repomap.graph.page.layout import svg_of
from repomap.graph.wording import counted, listed


def page_of(diagram: Diagram, workspace: str) -> str:
    template = Template(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    title = workspace if diagram.focus in ("", ".") else f"{workspace}/{diagram.focus}"
    return template.substitute(
        title=html.escape(printable(title)),
        notice=html.escape(printable(diagram.notice)),
        nonce=secrets.token_hex(16),
        svg=_with_tooltips(svg_of(dot_of(diagram)), diagram),
    )


def _with_tooltips(svg: bytes, diagram: Diagram) -> str:
    tooltips = {
        module.id: f"{module.path}, {counted(module.files, 'file')}" if module.kind == "folder" else module.path
        for module in diagram.modules
    } | {
        edge.id: f"{edge.from_} → {edge.to}: {listed([f'{each.from_}:{each.line}' for each in edge.imports])}"
        for edge in diagram.edges
    }
    drawing = ElementTree.fromstring(svg)
    for element in drawing.iter():
        element.tag = element.tag.rpartition("}")[2]  # HTML knows no namespace prefixes
    for group in drawing.iter("g"):
        if (title := group.find("title")) is not None:
            title.text = printable(tooltips.get(group.get("id", ""), ""))
    return ElementTree.tostring(drawing, encoding="unicode")
