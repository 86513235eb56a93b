"""What a file is for, judged by its path. Ranking, the order of embedding and the graph all use it."""

import re
from typing import Literal

Role = Literal["code", "config", "example", "test", "doc", "data"]

_DATA_NAME = re.compile(
    r".*\.(po|pot|xlf|xliff|arb|resx|strings|lock|sum|csv|tsv|jsonl|ndjson|geojson|svg|snap|golden|log|dat|patch|diff"
    r"|ipynb|tmtheme|tmlanguage|sublime-syntax|plist|pbxproj|eps|ps|crt|cer)"
    r"|.*[.-]lock\.(json|ya?ml)|npm-shrinkwrap\.json|package\.resolved"
    r"|(licen[cs]e|copying|notice|authors|contributors)([.-](md|txt|rst|mit|apache)\b.*)?"
)
_TRANSLATION_FOLDER = re.compile(r"(^|/)(locales?|translations?|i18n|l10n|lang)/")
_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|specs?|__tests__|__mocks__|testdata|test[_-]\w+|\w+[._-]tests?|fixtures|e2e|cypress)/", re.I
)
_TEST_SUITE_FOLDER = re.compile(r"(^|/)[\w.]*[a-z]Tests?/")
_TEST_NAME = re.compile(
    r"test_.*|tests\.\w+|conftest\.py|.*[._-](test|spec)s?(-d)?\.\w+|.*[a-z0-9](Tests?|Spec|Suite|IT)\.\w+|test-.*\.c"
)
_EXAMPLE_FOLDER = re.compile(r"(^|/)_?(examples?|samples?|demos?|bench(es|marks?)?|playground)/", re.IGNORECASE)
_PACKAGE_FOLDERS = re.compile(r"((^|/)(java|kotlin|scala)/)(com|org|net|io|dev)/.*/")
_DOC_FOLDER = re.compile(r"(^|/)(docs?|documentation|man)/", re.IGNORECASE)
_DOC_NAME = re.compile(r".*\.(md|mdx|markdown|rst|adoc|asciidoc|org|[1-8](\.in)?)|readme|changelog|changes|news")
_MARKUP_NAME = re.compile(r".*\.(json[c5]?|ya?ml|toml|xml|ini|cfg|conf|properties|txt|in)")
_TEXT_PROGRAM_NAME = re.compile(
    r".*\.(sql|proto|graphql|gql|tf|dart|zig|hs|ml|mli|erl|clj|cljs|fs|vb|groovy|pl|pm|r|jl|m|mm|nim|ps1|vim|el|sol|cu"
    r"|pyx|pxd|f90|astro|html?|erb|jinja2?|j2|hbs|twig|cshtml|razor|heex)"
)


def role_of(path: str, *, has_grammar: bool) -> Role:
    """`has_grammar`: the file is in a programming language that repomap parses."""
    name = path.rpartition("/")[2]
    lower = name.lower()
    folders = _PACKAGE_FOLDERS.sub(r"\1", path[: -len(name)])  # com/example/ is a package, not a folder of examples
    is_program = has_grammar or bool(_TEXT_PROGRAM_NAME.fullmatch(lower))
    if not has_grammar and (_DATA_NAME.fullmatch(lower) or _TRANSLATION_FOLDER.search(folders)):
        return "data"
    if (
        _TEST_FOLDER.search(folders)
        or _TEST_SUITE_FOLDER.search(folders)
        or (is_program and _TEST_NAME.fullmatch(name))
    ):
        return "test" if has_grammar else "doc" if lower == "readme.md" else "data"
    in_docs = bool(_DOC_FOLDER.search(folders))
    if not has_grammar and (_DOC_NAME.fullmatch(lower) or (in_docs and lower.endswith((".txt", ".html")))):
        return "doc"
    if in_docs or _EXAMPLE_FOLDER.search(folders):
        return "data" if _MARKUP_NAME.fullmatch(lower) else "example"
    return "code" if is_program else "config"
