"""The tags, filters and helpers that Django's, Jinja's and Rails's templates call, and the members that they spell."""

import re
from collections.abc import Iterator

from repomap.frameworks import hooks
from repomap.frameworks.markup.model import Exposed, MarkupProject, NamedUse, SpeltMember, TemplateUse
from repomap.frameworks.model import Project
from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.workspace import closest

_CODE = re.compile(
    r"\{#.*?(?:#\}|$)|\{%\s*+comment\b(?s:.*?)(?:endcomment\s*+%\}|\Z)|<%[#%](?s:.*?)(?:%>|\Z)"
    rf"|(?P<code>{hooks.TEMPLATE_CODE})",
    re.MULTILINE,
)
_NAME = re.compile(
    r"""["'][^"'\n]*+["']|(?P<mark>\{%[-+]?\s*+(?:filter\s++)?|\|\s*+|\bis\s++(?:not\s++)?|[.@:])?"""
    r"(?P<name>[A-Za-z_]\w*+)(?P<after>\?(?![.\w])|\(|:(?!:)|\s*+=(?![=~]))?"
)
_BLOCK_VARIABLES = re.compile(r"(?:\bdo|\{)\s*+\|([\w\s,()]{1,200}+)\|")
_HELPER_METHODS = re.compile(r"^\s*+helper_method[ (]((?:\s*+:[\w?!]++,?)++)", re.MULTILINE)
_MAY_REGISTER = re.compile(r"@[\w.]*(?:tag|filter|template_global|template_test)\b")
_LOAD = re.compile(r"\{%\s*+load\s([\w\s.]*+)")


def exposed_by(project: Project, path: str) -> Iterator[Exposed]:
    language, text = project.files[path].language, project.text(path)
    if not (hooks.holds_helpers(path) or "helper_method" in text or ("@" in text and _MAY_REGISTER.search(text))):
        return
    lines, symbols = text.split("\n"), project.symbols(path)
    lent = {name for names in _HELPER_METHODS.findall(text) for name in re.findall(r"[\w?!]+", names)}
    for symbol in (each for each in symbols if each.kind in CALLABLE_KINDS):
        decorators = "\n".join(lines[symbol.start_line - 1 : symbol.name_line - 1])
        names = hooks.names_as_helper(path, symbol, decorators, is_member=symbol.parent >= 0)
        for name in dict.fromkeys([*names, *[symbol.name] * (symbol.name in lent)]):
            yield Exposed("helper", name, path, symbol.qualified_name, language)


def uses_in(project: MarkupProject, path: str) -> Iterator[TemplateUse]:
    text = project.text(path)
    if not ("{{" in text or "{%" in text or "<%" in text):  # much quicker to tell than the pattern
        return
    spans = [each.span() for each in _CODE.finditer(text) if each["code"]]
    tokens = [(text.startswith("<%", span[0]), token) for span in spans for token in _NAME.finditer(text, *span)]
    variables = {name for span in spans for names in _BLOCK_VARIABLES.findall(text, *span) for name in _words(names)}
    variables.update(token["name"] for _, token in tokens if "=" in (token["after"] or "") and not token["mark"])
    libraries = {name for names in _LOAD.findall(text) for name in _words(names)}
    for is_ruby, token in (each for each in tokens if each[1]["name"]):
        name, offset, mark, after = token["name"], token.start("name"), token["mark"] or "", token["after"] or ""
        name += "?" * (is_ruby and after == "?")
        if mark == ".":
            yield SpeltMember(offset, name)
        elif is_ruby and (mark in ("@", ":") or after == ":" or name in variables):
            continue
        elif is_ruby or after == "(" or mark not in ("", "@", ":"):
            for helper in _helpers(project, path, name, "ruby" if is_ruby else "python", libraries):
                yield NamedUse(offset, len(name), helper.path, helper.symbol, is_certain=False, is_call=True)


def _helpers(project: MarkupProject, path: str, name: str, language: str, libraries: set[str]) -> list[Exposed]:
    """Return those of the libraries that the template loads, or else the nearest."""
    found = [each for each in project.exposed("helper", name) if each.detail == language]
    loaded = [each for each in found if each.path.rpartition("/")[2].removesuffix(".py") in libraries]
    is_test = project.files[path].role == "test"
    shipped = loaded or [each for each in found if is_test or project.files[each.path].role != "test"]
    nearest = closest(path, {each.path for each in shipped})
    return [each for each in shipped if each.path in nearest]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
