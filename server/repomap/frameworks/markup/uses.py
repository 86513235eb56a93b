"""What the templates in a file use, by the rules of its framework."""

from collections.abc import Iterator

from repomap.frameworks.markup import angular, blade, helpers, imported_tags, razor, vue
from repomap.frameworks.markup.model import MarkupProject, TemplateUse
from repomap.frameworks.templates import is_template
from repomap.languages.rules import rules_of
from repomap.languages.uses.facts import FileUses


def template_uses(project: MarkupProject, path: str, in_code: FileUses) -> Iterator[TemplateUse]:
    """`in_code` are the uses that the file's language has found."""
    file = project.files[path]
    if path.endswith(".blade.php"):
        yield from blade.uses_in(project, path)
    elif path.endswith((".razor", ".cshtml")):
        yield from razor.uses_in(project, path)
    elif path.endswith((".svelte", ".astro")):
        yield from imported_tags.uses_in(project, path)
    elif angular.is_template(project, path):
        yield from angular.uses_in(project, path)
    elif rules_of(file.language).family == "javascript":
        yield from angular.uses_in(project, path)
        yield from vue.uses_in(project, path, in_code)
    elif not file.language and file.role not in ("doc", "data") and is_template(path):
        yield from helpers.uses_in(project, path)
