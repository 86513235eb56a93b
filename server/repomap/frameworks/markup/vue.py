"""What a Vue application uses without an import: components by their tags, auto-imports, and options."""

import bisect
import re
from collections.abc import Iterator, Sequence

from repomap.frameworks.markup import nuxt
from repomap.frameworks.markup.anchors import anchored
from repomap.frameworks.markup.imported_tags import imported_components
from repomap.frameworks.markup.model import CodeUse, Exposed, MarkupProject, NamedUse, Operand, TemplateUse
from repomap.frameworks.markup.positions import Lines
from repomap.frameworks.markup.tags import Tag, tags_in
from repomap.frameworks.model import Project
from repomap.languages.uses.facts import Expression, FileUses
from repomap.languages.workspace import closest, folders_above, is_within, join, name_of

_REGISTRATION = re.compile(r"""\.component\(\s*["']([\w-]+)["']\s*,\s*([\w$]+)\s*\)""")
_SCRIPT = re.compile(r"<script\b(?s:.*?)(?:</script|\Z)")
_NAME = re.compile(r"[\w$]+")
_LOOP_VARIABLES = re.compile(r"(?s:.*?)\s(?:in|of)\s")
_PROPS = re.compile(
    r"(?:defineProps|\bprops\s*:|\b\w*Props\b[\s=]*+(?=\{))[^{}\[\]]{0,40}+[{\[]((?:[^{}\[\]]|[{\[][^{}]{0,500}?[}\]])*+)"
)
_PROP = re.compile(r"""([\w$]+)\??\s*:|["']([\w$]+)["']""")
# The browser's elements that a component may well be named after. A tag in lower case means the element.
_ELEMENTS = frozenset(
    "a address article aside audio button canvas caption circle code data details dialog div embed figure filter "  # noqa: SIM905
    "footer form header iframe image img input label legend line link main map mark marker menu meter nav object "
    "option output path pattern picture progress rect search section select slot source span summary svg switch "
    "table template text textarea time title track video view".split()
)


def exposed_by(project: Project, path: str) -> Iterator[Exposed]:
    """Yield the components that a file registers for its whole package, or that a plugin finds in a folder."""
    is_component = path.endswith(".vue") and "/components/" in f"/{path}"
    registered = _REGISTRATION.findall(project.text(path)) if project.files[path].role == "code" else []
    if not (is_component or registered):
        return
    manifests = (join(folder, "package.json") for folder in folders_above(path))
    manifest = next((each for each in manifests if each in project.files), "")
    package = manifest.removesuffix("package.json").rstrip("/")
    if is_component and manifest and project.derived(_has_components_plugin, manifest):
        name = _folded(name_of(path.removesuffix(".vue").removesuffix("/index")))
        yield from [Exposed("registered", name, path, detail=package)] * is_within(
            path, join(package, "src/components")
        )
    imported = _imported_components(project, path)
    for name, local in registered:
        if target := imported.get(_folded(local)):
            yield Exposed("registered", _folded(name), target, detail=package)


def uses_in(project: MarkupProject, path: str, uses: FileUses) -> Iterator[TemplateUse]:
    is_vue = path.endswith(".vue")
    if not is_vue and nuxt.root_of(project, path) is None:
        return
    text = project.text(path)
    tags = [tag for tag in tags_in(text) if not tag.is_closing] if is_vue else []
    names, lines = _FreeNames(project, path, uses, tags), Lines(text)
    yield from (use for tag in tags for use in _components(project, path, tag, names))
    of_tags = {tag.offset for tag in tags}
    script_bounds = [at for each in _SCRIPT.finditer(text) for at in each.span()] if is_vue else [0]
    for use in uses.in_order():
        offset = lines.offset(use.line, use.column)
        meaning = names.in_script if bisect.bisect_right(script_bounds, offset) % 2 else names.in_template
        if offset not in of_tags and (operand := anchored(use.expression, meaning)):
            yield CodeUse(offset, len(use.name), operand, use.is_call)


class _FreeNames:
    """The names that a file neither imports nor defines at its top."""

    def __init__(self, project: MarkupProject, path: str, uses: FileUses, tags: Sequence[Tag]) -> None:
        self._project, self._path = project, path
        outer = [each for each in project.symbols(path) if each.parent < 0]
        self.imported_components = _imported_components(project, path)
        self.bound = {name for name, group in uses.by_name.items() if any(each[0] == "imported" for each in group)}
        self.bound.update(each.local for link in project.links(path) for each in link.bindings)
        self.bound.update(each.name for each in outer if each.kind != "method")
        self._options = {each.name for each in outer if each.kind == "method"}
        self._of_template = {name for tag in tags for name in _variables_of(tag)}
        for props in _PROPS.findall(project.text(path)) if tags else ():
            self._of_template.update("".join(each) for each in _PROP.findall(props))

    def in_script(self, expression: Expression) -> Operand | None:
        if expression[0] != "name" or expression[1] in self.bound:
            return None
        found = nuxt.imported_unasked(self._project, self._path, "auto-import", expression[1])
        return Operand(found[0].path, ("name", found[0].symbol, "", expression[3])) if found else None

    def in_template(self, expression: Expression) -> Operand | None:
        name = expression[1] if expression[0] == "name" else ""
        if name in self._options and name not in self.bound:  # a method or a computed value
            return Operand(self._path, ("symbol", name))
        return None if name in self._of_template else self.in_script(expression)


def _components(project: MarkupProject, path: str, tag: Tag, names: _FreeNames) -> Iterator[NamedUse]:
    name = _folded(tag.name)
    if tag.name in _ELEMENTS:
        return
    if target := names.imported_components.get(name):
        targets = [target]
    elif "".join(part[:1].upper() + part[1:] for part in tag.name.split("-")) in names.bound:
        return
    else:
        found = nuxt.imported_unasked(project, path, "component", name)
        found = found or nuxt.imported_unasked(project, path, "component", name.removeprefix("lazy"))
        registered = (each.path for each in project.exposed("registered", name) if is_within(path, each.detail))
        targets = [each.path for each in found] or closest(path, registered)[:1]
    yield from (NamedUse(tag.offset, len(tag.name), each, "") for each in targets if each != path)


def _imported_components(project: Project, path: str) -> dict[str, str]:
    return {_folded(name): target for name, target in imported_components(project, path).items()}


def _variables_of(tag: Tag) -> Iterator[str]:
    for each in tag.attributes:
        if each.name == "v-for" and (variables := _LOOP_VARIABLES.match(each.value)):
            yield from _NAME.findall(variables[0])
        elif each.name.startswith(("#", "v-slot", "slot-scope")):
            yield from _NAME.findall(each.value)


def _has_components_plugin(project: Project, manifest: str) -> bool:
    return '"unplugin-vue-components"' in project.text(manifest)


def _folded(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()
