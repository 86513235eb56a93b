"""Python's docstrings, overloads and imports."""

from tree_sitter import Node

from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.prose import first_paragraph, is_licence
from repomap.languages.python.folding import fold
from repomap.languages.python.masking import mask
from repomap.languages.source import Source, child_of_type, line_of


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if node.type in ("function_definition", "class_definition"):
        definition.doc = _docstring(definition.body, source)
        if definition.body and b"#" in source.data[node.start_byte : definition.body.start_byte]:
            definition.header_end = (child_of_type(node, ":") or node).end_byte
        if (parent := node.parent) and parent.type == "decorated_definition":
            definition.first = parent
            definition.is_stub = b"overload\n" in source.data[parent.start_byte : node.start_byte]
        return True
    if source.data[max(0, node.start_byte - 80) : node.start_byte].rstrip().endswith((b"=", b"\\")):
        while (parent := definition.node.parent) and parent.type == "assignment":  # a = b = 0
            definition.node = parent
    return definition.kind == "variable" or not _is_local(node)


def _is_local(node: Node) -> bool:
    while (parent := node.parent) and parent.type not in ("function_definition", "class_definition"):
        node = parent
    return parent is not None and parent.type == "function_definition"


def _docstring(block: Node | None, source: Source) -> str:
    statement = block.child(0) if block and block.child_count else None
    while statement and statement.type == "comment":
        statement = statement.next_sibling
    if statement is None or statement.type != "expression_statement":
        return ""
    string = statement.child(0)
    if string.type != "string" or string.child_count < 3:
        return ""
    return first_paragraph(source.between(string.child(0).end_byte, string.child(string.child_count - 1).start_byte))


def _file_doc(root: Node, source: Source) -> str:
    doc = _docstring(root, source)
    return "" if is_licence(doc) else doc


def _facts(reading: Reading) -> Facts:
    """Return each import as [line, module, names, is type-only, is at module level].

    A name is [its own, its alias or ""]. In `import a.b`, the one name is "", which stands for the module.
    """
    captures, source, _ = reading
    imports: list[object] = []
    for node in captures["import"]:
        names = [
            ("".join(source.text(name.child_by_field_name("name") or name).replace("\\", "").split()), alias)
            for name in node.children_by_field_name("name")
            for alias in [source.field(name, "alias")]
        ]
        context = _context(node, source)
        if node.type == "import_statement":
            imports += [[line_of(node), name, [["", alias]], *context] for name, alias in names]
        else:
            module = "".join(source.field(node, "module_name").split())
            imports.append([line_of(node), module, names or [["*", ""]], *context])
    return {"imports": imports}


def _context(node: Node, source: Source) -> tuple[int, int]:
    is_type_only, is_top = False, True
    while (parent := node.parent) is not None:
        if parent.type in ("function_definition", "class_definition"):
            is_top = False
        elif parent.type in ("if_statement", "elif_clause"):
            condition = source.field(parent, "condition").strip("() ")
            guard = condition.partition(" and ")[0].rpartition(".")[2].removeprefix("not ")
            if guard in ("TYPE_CHECKING", "MYPY") and " or " not in condition:
                is_type_only |= (node.type == "block") != condition.startswith("not ")
        node = parent
    return int(is_type_only), int(is_top)


GRAMMARS = {
    "python": Grammar(
        "tree_sitter_python:language",
        ("python/symbols.scm",),
        _facts,
        _refine,
        _file_doc,
        fold=fold,
        mask=mask,
        line_comment=b"#",
        constructors={"__init__", "__new__"},
    )
}
