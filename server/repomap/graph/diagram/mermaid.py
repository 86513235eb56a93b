"""Write a flowchart. It sets no theme and no fill or text colour, so that it suits light and dark pages."""

import re
from collections.abc import Sequence, Set

from repomap.graph.diagram.results import Module, ModuleEdge

_CYCLE_COLOUR = "#e5484d"
# Whatever Mermaid, or the Markdown and HTML inside its labels, could take for syntax.
_SPECIAL = re.compile(r"[^\w./…-]|(?<![^\W_])_|_(?![^\W_])|^-")


def edge_id(from_id: str, to_id: str) -> str:
    """Return the id that Mermaid gives an edge."""
    return f"L_{from_id}_{to_id}_0"


def flowchart(
    modules: Sequence[Module], edges: Sequence[ModuleEdge], *, title: str, framed: Set[str], focus: str
) -> str:
    """Return the Mermaid text. The modules whose ids are `framed` go in a box with the `title`."""
    ids = {module.path: module.id for module in modules}
    lines = ["flowchart LR"]
    if framed:
        lines.append(f'  subgraph frame["{_escaped(title)}"]')
        lines += [f"    {_node(module)}" for module in modules if module.id in framed]
        lines += ["  end", "  style frame fill-opacity:0.25"]
    lines += [f"  {_node(module)}" for module in modules if module.id not in framed]
    lines += [
        f"  {ids[edge.from_]} {'-.->' if edge.type_only else '-->'}|{edge.count}| {ids[edge.to]}" for edge in edges
    ]
    styles = {
        f"stroke:{_CYCLE_COLOUR},stroke-width:2.5px": [at for at, edge in enumerate(edges) if edge.red],
        "stroke-opacity:0.35": [at for at, edge in enumerate(edges) if edge.test_only],
    }
    lines += [f"  linkStyle {','.join(map(str, chosen))} {style}" for style, chosen in styles.items() if chosen]
    in_cycles = {path for edge in edges if edge.in_cycle for path in (edge.from_, edge.to)}
    classes = {
        f"cycle stroke:{_CYCLE_COLOUR},stroke-width:2px": [module.id for module in modules if module.path in in_cycles],
        "test stroke-dasharray:4 3": [module.id for module in modules if module.test],
        "focus stroke-width:4px": [module.id for module in modules if module.path == focus and module.kind == "file"],
    }
    for definition, members in classes.items():
        if members:
            lines += [f"  classDef {definition}", f"  class {','.join(members)} {definition.split()[0]}"]
    return "\n".join(lines) + "\n"


def _node(module: Module) -> str:
    label = _escaped(module.label)
    return f'{module.id}["{label}"]' if module.kind == "folder" else f'{module.id}("{label}")'


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0]) if match[0].isprintable() else 0xFFFD};", text)
