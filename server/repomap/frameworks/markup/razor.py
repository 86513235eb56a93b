"""Razor's pages and components: the C# in them, and the components that their tags show."""

import re
from collections.abc import Iterator, Sequence

from repomap.frameworks.markup.anchors import anchored
from repomap.frameworks.markup.model import CodeUse, Exposed, MarkupProject, NamedUse, Operand, TemplateUse
from repomap.frameworks.markup.razor_code import PAGE, RazorReader
from repomap.frameworks.model import Project
from repomap.languages.model import TYPE_KINDS
from repomap.languages.uses.facts import TYPE, UNKNOWN, Declarations, Expression, dotted_name
from repomap.languages.workspace import closest, folder_of, folders_above, is_within, join, name_of, only_closest

_SHARED_DIRECTIVES = {"razor": "_Imports.razor", "cshtml": "_ViewImports.cshtml"}
_GLOBAL_USING = re.compile(r"^global using ([\w.]++);", re.MULTILINE)
_USING_OF_PROJECT = re.compile(r'<Using\s++Include="([\w.]++)"\s*+/>')
_ROOT_NAMESPACE = re.compile(r"<RootNamespace>([\w.]++)<")

Directives = Sequence[tuple[str, str]]


def exposed_by(project: Project, path: str) -> Iterator[Exposed]:
    """Yield a project's root namespace, and the namespaces that all its pages see."""
    text = project.text(path)
    if path.endswith(".csproj"):
        root = found[1] if (found := _ROOT_NAMESPACE.search(text)) else name_of(path).removesuffix(".csproj")
        yield Exposed("namespace", "root", path, detail=root)
    pattern = _USING_OF_PROJECT if path.endswith(".csproj") else _GLOBAL_USING
    yield from (Exposed("namespace", "global", path, detail=each) for each in pattern.findall(text))


def uses_in(project: MarkupProject, path: str) -> Iterator[TemplateUse]:
    reader, extension = RazorReader(project.text(path)), path.rpartition(".")[2]
    above = (join(folder, _SHARED_DIRECTIVES[extension]) for folder in folders_above(path))
    shared = [each for file in above if file in project.files for each in project.derived(_directives, file)]
    uses, declarations = reader.script("".join(f"{rest};" for name, rest in shared if name == "inject")).read("csharp")
    names = _Names(project, path, [*reader.directives, *shared], declarations)
    for offset, use in uses:
        if not names.is_own(use.expression) and (operand := anchored(use.expression, names.meaning)):
            yield CodeUse(offset, len(use.name), operand, use.is_call)
    for offset, tag in reader.tags if extension == "razor" else ():
        files = project.ending_with(f"{tag.rpartition('.')[2]}.razor") if tag[0].isupper() else ()
        if (component := only_closest(path, files)) and component != path:
            yield NamedUse(offset, len(tag), component, "")


def _directives(project: Project, path: str) -> Directives:
    return RazorReader(project.text(path)).directives


def _namespaces_seen(project: MarkupProject, path: str, directives: Directives) -> set[str]:
    """Return those that a page uses, and its own with all around it. Its own follows its folder in the project."""
    roots = {folder_of(each.path): each.detail for each in project.exposed("namespace", "root")}
    home = next((folder for folder in folders_above(path) if folder in roots), "")
    by_folder = ".".join(filter(None, [roots.get(home), *folder_of(path)[len(home) :].split("/")]))
    own = next((rest for name, rest in directives if name == "namespace"), by_folder).split(".")
    return {
        *(".".join(own[:count]) for count in range(len(own) + 1)),
        *(rest for name, rest in directives if name == "using"),
        *(each.detail for each in project.exposed("namespace", "global") if is_within(each.path, home)),
    }


class _Names:
    """Finds a page's names: among its own members, then in its class's other part and its base, then as types."""

    def __init__(self, project: MarkupProject, path: str, directives: Directives, declarations: Declarations) -> None:
        self._project, self._path, self._declarations = project, path, declarations
        self._namespaces = _namespaces_seen(project, path, directives)
        self._is_reading_type = False
        parts = project.definitions_named(name_of(path).partition(".")[0]) if path.endswith(".razor") else ()
        self._classes = [(file, name) for file, name, kind in parts if kind == "class" and file == f"{path}.cs"]
        bases = (self._type(rest.partition("<")[0]) for name, rest in directives if name == "inherits")
        self._classes += [base for base in bases if base][:1]

    def is_own(self, expression: Expression) -> bool:
        member = f"{PAGE}.{_member_of_page(expression)}"
        return member in self._declarations.types or member in self._declarations.signatures

    def meaning(self, expression: Expression) -> Operand | None:
        name = _member_of_page(expression)
        if name and self.is_own(expression):
            return self._declared(f"{PAGE}.{name}")
        for file, holder in self._classes if name else ():
            if any(each[:2] == (file, f"{holder}.{name}") for each in self._project.definitions_named(name)):
                return Operand(file, ("member", ("self", holder), name, expression[3], ""))
        if found := (written := dotted_name(expression)) and self._type(written):
            return Operand(found[0], ("symbol", found[1]))
        is_of_library = expression[0] == "name" and expression[3] == TYPE
        return Operand("", ("builtin", expression[1], ())) if is_of_library else None

    def _declared(self, member: str) -> Operand:
        """Return the value of a member of the page, from its declared type."""
        results = (("builtin", "function", (), each[0]) for each in self._declarations.signatures.get(member, ()))
        declared = next(iter(self._declarations.types.get(member) or results), UNKNOWN)
        if self._is_reading_type:  # a type names no member
            return Operand("", UNKNOWN)
        self._is_reading_type = True
        found = anchored(declared, self.meaning)
        self._is_reading_type = False
        return found or Operand("", UNKNOWN)

    def _type(self, written: str) -> tuple[str, str] | None:
        """Return the file and the whole name of a type that the page sees."""
        named = self._project.definitions_named(written.rpartition(".")[2])
        seen = {
            file: name
            for file, name, kind in named
            if kind in TYPE_KINDS and file.endswith(".cs") and f".{name}".endswith(f".{written}")
            if name.removesuffix(written).rstrip(".") in self._namespaces
        }
        nearest = {(file, seen[file]) for file in closest(self._path, seen)}
        return min(nearest) if len({name for _, name in nearest}) == 1 else None  # one type may have several parts


def _member_of_page(expression: Expression) -> str:
    if expression[0] == "member" and expression[1][0] == "self":
        return str(expression[2])
    is_value = expression[0] == "name" and expression[3] != TYPE  # a member is often named like its type
    return str(expression[1]) if is_value else ""
