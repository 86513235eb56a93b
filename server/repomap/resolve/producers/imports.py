"""The edges of a file's imports, and of the files that are loaded with it."""

from repomap.frameworks.fixtures import shared_with
from repomap.frameworks.framework import JAVASCRIPT
from repomap.frameworks.runners import script_loads
from repomap.languages.model import WHOLE, Link
from repomap.languages.uses.facts import FileUses, dotted_name
from repomap.languages.workspace import folders_above, is_within, join, name_of
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import file_node, offers_hub
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.templates import add_template_uses
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT


def add_imports(owner: Owner, uses: FileUses) -> None:
    links = [link for link in owner.links if link.target]
    wholes = (each.local for link in links for each in link.bindings if each.original == WHOLE)
    prefixes = _prefixes(uses) if any(wholes) and owner.rules.imports_run_code else set()
    for link in links:
        source, target = owner.at(link.line)[0], file_node(link.target)
        if link.kind in (DOCUMENT_LINK, MODULE_DECLARATION):
            kind = "document" if link.kind == DOCUMENT_LINK else "mod"
            owner.add(owner.node, target, kind, link.line, Confidence.CONFIRMED)
            continue
        owner.add(source, target, _kind_of(owner, link), link.line, Confidence.CONFIRMED)
        if link.reexport:
            for passed_on in (target, offers_hub(link.target)):
                owner.add(offers_hub(owner.path), passed_on, "offer", link.line, Confidence.CONFIRMED)
        elif owner.rules.imports_run_code and _may_take_anything(link, prefixes):
            owner.add(source, offers_hub(link.target), "import", link.line, Confidence.CONFIRMED)
    _add_initializers(owner, links)
    for path in shared_with(owner.path) if owner.file.role == "test" else ():
        if path != owner.path and path in owner.project.files:
            owner.add(owner.node, file_node(path), "convention", 1)
    if owner.rules.family in JAVASCRIPT:
        _add_runner_loads(owner)
    owner.links = [*owner.links, *add_template_uses(owner, uses)]  # for the edges between files


def _add_runner_loads(owner: Owner) -> None:
    project, path = owner.project, owner.path
    for line, mock in (*script_loads.manual_mocks(project, path), *script_loads.mocked_packages(project, path)):
        owner.add(owner.node, file_node(mock), "load", line, Confidence.RESOLVED)
    if owner.holds_tests:
        for loaded in filter(
            None, (*script_loads.set_up_files(project, path), script_loads.snapshot_of(project, path))
        ):
            if loaded != path:
                owner.add(owner.node, file_node(loaded), "convention", 1)


def _kind_of(owner: Owner, link: Link) -> str:
    target, unit = owner.project.files.get(link.target), owner.at(link.line)[1]
    if owner.is_barrel and target and not unit and not _is_for_its_effects(owner, link):
        return "reexport"
    is_about_tests = owner.file.role == "test" or (target is not None and target.role == "test")
    return "load" if is_about_tests and link.kind != TYPE_IMPORT else "import"


def _is_for_its_effects(owner: Owner, link: Link) -> bool:
    """Return whether a barrel's import concerns all its importers: it takes no name, or the target acts as it loads."""
    if name_of(owner.path) != owner.rules.package_initializer:
        return not (link.names or link.reexport or any(each.local != WHOLE for each in link.bindings))
    takes_module = any(each.original == WHOLE and each.local != WHOLE for each in link.bindings)
    return takes_module or owner.resolver.table.file(link.target).acts_on_import


def _prefixes(uses: FileUses) -> set[str]:
    """Return the dotted names of which the code takes members, and WHOLE if it uses any plain name."""
    written = (dotted_name(expression) for expressions in uses.by_name.values() for expression in expressions)
    return {name.rpartition(".")[0] or WHOLE for name in written if name}


def _may_take_anything(link: Link, prefixes: set[str]) -> bool:
    own = [each for each in link.bindings if each.target == link.target]
    return not link.names and all(each.original == WHOLE and each.local not in prefixes for each in own)


def _add_initializers(owner: Owner, links: list[Link]) -> None:
    """An import of a module runs the files of the packages above it, but for those that hold the importer too."""
    if not (name := owner.rules.package_initializer):
        return
    seen = set()
    for link in (each for each in links if each.kind == "import"):
        for folder in folders_above(link.target):
            if folder in seen or is_within(owner.path, folder):
                break
            seen.add(folder)
            if (path := join(folder, name)) != link.target and path in owner.project.files:
                owner.add(owner.at(link.line)[0], file_node(path), "initializer", link.line, Confidence.CONFIRMED)
