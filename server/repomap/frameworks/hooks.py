"""Definitions that a language, a framework or a template engine calls, so that no identifier in the code shows it."""

import re
from collections.abc import Iterator

from repomap.languages.model import Symbol

_CALLED_BY_LANGUAGE = {
    "ruby": {"initialize", "to_s", "each", "call", "method_missing"},
    "rust": {"fmt", "drop", "deref", "from", "next", "eq"},
    "go": {"Error", "String", "MarshalJSON", "UnmarshalJSON", "ServeHTTP", "init"},
    "java": {"toString", "equals", "hashCode", "compareTo"},
    "kotlin": {"toString", "equals", "hashCode", "compareTo", "invoke"},
    "csharp": {"ToString", "Equals", "GetHashCode", "Dispose"},
}
# Methods that frameworks call on their subclasses, and that applications commonly call too.
_HOOK = re.compile(
    r"save|delete|create|update|run|handle|dispatch|render|execute|perform|emit|default|open|close|invoke|main"
    r"|(?:clean|validate|perform|process|has|to|form|on|visit|do)(?:_\w+)?"
    r"|get_(?:queryset|object|context_data|serializer\w*|form\w*|success_url|absolute_url|command|source)"
)
_SERVES_EVERY_REQUEST = re.compile(
    r"@[\w.]*\b(?:(?:before|after|teardown)_\w+|\w*(?:error|exception)_?handler|\w*(?:context_processor|middleware)"
    r"|\w*url_(?:defaults|value_preprocessor)|\w+_loader)\b|@(?:(?:Rest)?ControllerAdvice|ExceptionHandler|WebFilter)\b"
)
_TEMPLATE_HELPER = re.compile(r"@[\w.]*(?:tag|filter|template_global|template_test)\b")
_HELPER_FOLDER = re.compile(r"(?:^|/)(?:templatetags|app/helpers)/")
_GIVEN_NAME = re.compile(r"""(?:\bname\s*=\s*|\(\s*)["'](\w+)["']""")
TEMPLATE_CODE = r"\{\{[^{}]{1,2000}+\}\}|\{%(?:[^%{]|%(?!\})){1,2000}+%\}|<%(?:[^%<]|%(?!>)|<(?!%)){1,2000}+%>"
_TEMPLATE_CODE = re.compile(TEMPLATE_CODE)
_TEMPLATE_NAME = re.compile(r"""["'][^"'\n]*["']|(\.?[A-Za-z_]\w*)""")
_REQUEST_SETTING = re.compile(r"(?i)middleware|templates|processors|rest_framework|authentication|session|^handler\d")
_TYPE_CHECK = re.compile(r"(?:\b(?:isinstance|issubclass|cast)\(.*|\b(?:except|catch|rescue|instanceof)\b[\s\w.,(|]*)$")
_SENDER = re.compile(r"(?:sender\s*=\s*|receiver\(|listens_for\(|listen\()[\w.]*$")
_INJECTION = re.compile(
    r"@(?:Service|Component|Repository|Injectable|Singleton|Named|Binds|\w+Scoped)\b"
    r"|\b(?:Try)?Add(?:Scoped|Singleton|Transient)\b|\b(?:bind|singleton|useClass|providers|RegisterType)\b"
)
_FOLLOWS_REDIRECTS = re.compile(r"follow(?:_redirects)?\s*=\s*True|follow_redirect!|followRedirect|followingRedirects")
_RAILS_VIEW = re.compile(r"((?:.*/)?app)/views/(.+)/(\w+)\.[\w.+]*(?:erb|haml|slim|builder)")
_SETTING_BY_NAME = re.compile(r"""attr\(\s*settings,\s*["']([A-Z]\w*)""")
_OVERRIDDEN_SETTINGS = re.compile(r"settings\((?<=[._]settings\()(?:[^()]|\([^()]*\)){0,2000}")
_KEYWORD = re.compile(r"\b([A-Z][A-Z\d_]+)=")
_PYTHON_STATEMENT = re.compile(
    r"^(?:@(?!\w*dataclass|[\w.]*(?:cache|overload|contextmanager))|[\w.]+\(|\w+[.\[][^\n=]*=)", re.M
)
_ENGINES = {
    "ruby": (".erb", ".haml", ".slim"),
    "javascript": (".component.html", ".ejs", ".njk"),
    "php": (".twig",),
    "python": (".py",),
}
_STAND_IN = re.compile(r"(?i)patch|mock|stub")


def is_called_by_language(name: str, language: str) -> bool:
    return name.startswith("__") or name in _CALLED_BY_LANGUAGE.get(language, ())


def is_inert_base(name: str) -> bool:
    """Return whether a base class calls no method of its subclasses."""
    return name in ("object", "ABC", "Generic", "Protocol", "Serializable")


def is_hook(name: str) -> bool:
    """Return whether a base class outside the workspace is likely to call a method of this name."""
    return bool(_HOOK.fullmatch(name))


def serves_every_request(decorators: str) -> bool:
    return bool(_SERVES_EVERY_REQUEST.search(decorators))


def configures_requests(setting: str) -> bool:
    """Return whether what a setting of this name lists takes part in serving any request."""
    return bool(_REQUEST_SETTING.search(setting))


def is_settings_module(path: str) -> bool:
    return path.endswith(".py") and "settings" in path


def holds_settings(name: str) -> bool:
    """Return whether an object of this name offers the constants of a settings module, as Django's does."""
    return name.endswith("settings")


def settings_named_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the name of each setting that code reads with `getattr`, or that a test overrides."""
    if "settings" in text:
        yield from ((found.start(1), found[1]) for found in _SETTING_BY_NAME.finditer(text))
        for call in _OVERRIDDEN_SETTINGS.finditer(text):
            yield from ((found.start(1), found[1]) for found in _KEYWORD.finditer(text, *call.span()))


def acts_on_import(language: str, text: str) -> bool:
    """Return whether loading a Python module does more than define names: it calls, registers or assigns to others."""
    return language == "python" and bool(_PYTHON_STATEMENT.search(text))


def only_checks_type(before: str) -> bool:
    """Return whether a type's name after this text is tested for, and so makes no instance."""
    return bool(_TYPE_CHECK.search(before[-100:]))


def names_sender(before: str) -> bool:
    """Return whether a name after this text is what sends a signal."""
    return bool(_SENDER.search(before[-100:]))


def is_injected(text: str) -> bool:
    """Return whether an annotation or a line hands a class to a container, which makes its instances."""
    return bool(_INJECTION.search(text))


def redirects(text: str) -> bool:
    return "redirect" in text.lower()


def followed_redirects(text: str) -> list[int]:
    """Return the offsets at which a test has its client follow redirects."""
    return [found.start() for found in _FOLLOWS_REDIRECTS.finditer(text)] if "follow" in text else []


def replaces_what_it_names(line: str) -> bool:
    """Return whether a line of a test puts a double in the place of what its string names."""
    return bool(_STAND_IN.search(line))


def rendered_by_convention(path: str) -> tuple[list[str], str] | None:
    """Return the files whose class may render a view without naming it, and the name of the method that would."""
    view = _RAILS_VIEW.fullmatch(path)
    return (
        ([f"{view[1]}/controllers/{view[2]}_controller.rb", f"{view[1]}/mailers/{view[2]}.rb"], view[3])
        if view
        else None
    )


def holds_helpers(path: str) -> bool:
    return bool(_HELPER_FOLDER.search(path))


def names_as_helper(path: str, symbol: Symbol, decorators: str, *, is_member: bool) -> list[str]:
    """Return the names under which templates may use a definition as a tag, a filter or a helper."""
    if decorators and _TEMPLATE_HELPER.search(decorators):
        return [*_GIVEN_NAME.findall(decorators), symbol.name]
    is_helper = holds_helpers(path) and not (is_member and path.endswith(".py"))
    return [symbol.name] if is_helper and not symbol.name.startswith("_") else []


def families_rendering(path: str) -> list[str] | None:
    """Return the families of languages whose objects a template may be handed; None for any."""
    return [family for family, endings in _ENGINES.items() if path.endswith(endings)] or None


def may_hold_template(role: str, language: str) -> bool:
    """Return whether a file may render a template from a string, as a test does. `markup` reads those in files."""
    return role == "test" and language == "python"


def names_in_templates(text: str) -> dict[str, int]:
    """Return each name in the tags and expressions of a template, with its first line. A member keeps its dot."""
    line, offset, names = 1, 0, dict[str, int]()
    has_tags = "{{" in text or "{%" in text or "<%" in text  # much quicker to tell than the pattern
    for code in _TEMPLATE_CODE.finditer(text) if has_tags else ():
        line, offset = line + text.count("\n", offset, code.start()), code.start()
        for name in filter(None, _TEMPLATE_NAME.findall(code[0])):
            names.setdefault(name, line)
    return names
