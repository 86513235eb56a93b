"""A diagram in Graphviz's language. Colours are left to the page's style sheet, through classes."""

from repomap.graph.diagram import Diagram

_HEADER = """digraph {
  graph [rankdir=LR, bgcolor=transparent, nodesep=0.22, ranksep=0.35, pad=0.3]
  node [shape=box, style=rounded, fontname=Helvetica, fontsize=12, height=0.4, margin="0.18,0.05"]
  edge [fontname=Helvetica, fontsize=9, arrowsize=0.6]"""


def dot_of(diagram: Diagram) -> str:
    ids = {module.path: module.id for module in diagram.modules}
    in_cycles = {path for edge in diagram.edges if edge.in_cycle for path in (edge.from_, edge.to)}
    against_the_layering = {cycle.modules[:2] for cycle in diagram.cycles}
    lines = [_HEADER]
    for module in diagram.modules:
        marks = {"test": module.test, "cycle": module.path in in_cycles, "focus": module.path == diagram.focus}
        classes = _classes({module.kind: True} | marks)
        lines.append(f'  {module.id} [id={module.id}, class="{classes}", label={_quoted(module.label)}]')
    for edge in diagram.edges:
        tail, head = ids[edge.from_], ids[edge.to]
        classes = _classes({"type-only": edge.type_only, "cycle": edge.red, f"of-{tail} of-{head}": True})
        label = f" {edge.count} " if edge.count > 1 else ""
        is_backward = (edge.from_, edge.to) in against_the_layering
        arrow = f"{head} -> {tail} [dir=back]" if is_backward else f"{tail} -> {head}"
        lines.append(f'  {arrow} [id={edge.id}, class="{classes}", label="{label}"]')
    return "\n".join([*lines, "}"])


def _classes(marks: dict[str, bool]) -> str:
    return " ".join(name for name, is_set in marks.items() if is_set)


def _quoted(text: str) -> str:
    """Graphviz expands backslash escapes and character entities even between quotes."""
    escaped = text.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    return f'"{printable(escaped)}"'


def printable(text: str) -> str:
    """XML cannot hold the control characters that a file's name can."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
