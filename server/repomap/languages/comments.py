"""Find the comment above a definition, and the one that heads a file."""

from tree_sitter import Node

from repomap.languages.prose import comment_paragraph
from repomap.languages.source import Source, last_line_of, line_of

_COMMENTS = frozenset({"comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment"})
_OPENINGS = (b"#", b"/", b"*", b"--", b"=end")
_FILE_DOC_OPENINGS = (b"//!", b"#!")  # Rust's comments about the enclosing module, and shebangs
_PREAMBLE = frozenset({"php_tag", "hash_bang_line", "shebang", "shebang_line", "inner_attribute_item"})
_MAX_HEADER_NODES = 200


def comment_above(first: Node, root: Node, source: Source) -> tuple[int, str]:
    """Return the first line and the text of the comments directly above `first`, each on lines of its own."""
    data = source.masked
    row, column = first.start_point
    end = top = first.start_byte - column
    if column > 200 or data[top : first.start_byte].strip():
        return row + 1, ""
    while top:
        start = data.rfind(b"\n", 0, top - 1) + 1
        line = data[start : top - 1].rstrip()
        if not line and top == end and source.data[start:top].strip()[:1].isalpha():  # a masked macro
            end = top = start
            continue
        if not (line.lstrip().startswith(_OPENINGS) or line.endswith((b"*/", b"]]"))):
            break
        comment = _comment_at(root, start + len(line) - 1)
        if comment is None or data.startswith(_FILE_DOC_OPENINGS, comment.start_byte):
            break
        line_start = comment.start_byte - comment.start_point[1]
        if data[line_start : comment.start_byte].strip():
            break
        row, top = comment.start_point[0], line_start
    return row + 1, source.between(top, end)


def header_comment(root: Node, source: Source, first_lead_line: int) -> str:
    """Return the first comment before any code that is neither a licence nor about the first definition."""
    blocks: list[list[Node]] = []
    for index in range(min(root.child_count, _MAX_HEADER_NODES)):
        node = root.child(index)
        if node.type in _PREAMBLE:
            continue
        if node.type not in _COMMENTS or line_of(node) >= first_lead_line:
            break
        if blocks and line_of(node) <= last_line_of(blocks[-1][-1]) + 1:
            blocks[-1].append(node)
        else:
            blocks.append([node])
    paragraphs = (comment_paragraph(source.between(block[0].start_byte, block[-1].end_byte)) for block in blocks)
    return next(filter(None, paragraphs), "")


def _comment_at(root: Node, offset: int) -> Node | None:
    node = root.descendant_for_byte_range(offset, offset + 1)
    for _ in range(3):  # some grammars give a comment children
        if node is None or node.type in _COMMENTS:
            return node
        node = node.parent
    return None
