"""What a file is for, judged by its path and, failing that, its text. Ranking, embedding and the graph use it."""

import re

from repomap.base.settings import Role as Role

DESCRIPTIONS_FILE = ".repomap-descriptions.tsv"  # in the top folder. The index holds its text, but no hit lies in it

_DATA_NAME = re.compile(
    r".*\.(po|pot|xlf|xliff|arb|resx|strings|lock|sum|csv|tsv|jsonl|ndjson|geojson|svg|snap|golden|log|dat|patch|diff"
    r"|ipynb|tmtheme|tmlanguage|sublime-syntax|plist|pbxproj|eps|ps|crt|cer)"
    r"|.*[.-]lock\.(json|ya?ml)|npm-shrinkwrap\.json|package\.resolved"
    r"|(licen[cs]e|copying|notice|authors|contributors)([.-](md|txt|rst|mit|apache)\b.*)?"
)
_TRANSLATION_FOLDER = re.compile(r"(^|/)(locales?|translations?|i18n|l10n|lang)/")
_CATALOGUE = re.compile(
    r"(^|/)(locales?|translations?|i18n|l10n|lang|langs|languages|_locales|\w+\.lproj)/"
    r"|\.(po|pot|xlf|xliff|arb|resx|strings|ftl)$|(^|/)(strings\.xml|messages[\w-]*\.(properties|json|ya?ml))$"
    r"|(^|[/.])(en|de|fr|es|it|pt|nl|pl|ru|uk|tr|ja|ko|zh|ar|sv|cs)([_-][A-Za-z]{2,4})?\.(json|ya?ml|toml|ini|[jt]s|php)$"
)
_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|__snapshots__|testdata|testfixtures|tests?[_-]\w+|\w+[._-]tests?|fixtures|e2e"
    r"|cypress|step_definitions|(?<!src/)features/(steps|support)|specs?/(support|helpers))/",
    re.IGNORECASE,
)
_TEST_SUITE_FOLDER = re.compile(r"(^|/)[\w.]*[a-z]Tests?/")
_TEST_NAME = re.compile(
    r"test_(?!.*_controller\.rb).*|tests\.\w+|conftest\.py|.*[._-]tests?(-d)?\.\w+|.*[a-z0-9](Tests?|IT)\.\w+|test-.*\.c"
    r"|.*(\.specs?(-d)?|\.cy|\.e2e(-spec)?)\.\w+|.*_spec\.(rb|lua)"
)
_PRODUCTION_FOLDER = re.compile(r"(^|/)src/(main|\w+Main)/(java|kotlin|scala|groovy)/.*")
# A CipherSuite, or a file in api/spec/, is a test only if it reads like one.
_SPEC_FOLDER = re.compile(r"(^|/)specs?/", re.IGNORECASE)
_SPEC_NAME = re.compile(r".*([_-]specs?|[a-z0-9](Spec|Suite))\.\w+")
_TEST_CODE = re.compile(
    r"^[ \t]*+(?:(?:RSpec\.)?(?:describe|context|it|test)[ (]+[\"'`A-Z]|@(?:Test|RunWith|Suite)\b|\[(?:Fact|Test)\b"
    r"|(?:async )?def test|func Test|function (?:it_|test)|(?:import|from|using|use|require)\b.{0,80}"
    r"\b(?:pytest|unittest|junit|scalatest|munit|specs2|kotest|spock|XCTest|Quick|PhpSpec|testify|ginkgo)\b"
    r"|(?:class|object) .{0,99}(?:extends|:) (?:\w+\.)*(?:Any\w+|Fun|Flat|Word|Free|String)(?:Spec|Suite)\b)",
    re.MULTILINE,
)
_EXAMPLE_FOLDER = re.compile(r"(^|/)_?(examples?|samples?|demos?|bench(es|marks?)?|playground)/", re.IGNORECASE)
_PACKAGE_FOLDERS = re.compile(r"((^|/)(java|kotlin|scala)/)(com|org|net|io|dev)/.*/")
_DOC_FOLDER = re.compile(r"(^|/)(docs?|documentation|man)/", re.IGNORECASE)
_DOC_NAME = re.compile(r".*\.(md|mdx|markdown|rst|adoc|asciidoc|org|[1-8](\.in)?)|readme|changelog|changes|news")
_MARKUP_NAME = re.compile(r".*\.(json[c5]?|ya?ml|toml|xml|ini|cfg|conf|properties|txt|in)")
_TEXT_PROGRAM_NAME = re.compile(
    r".*\.(p?g?sql|ddl|prisma|proto|graphqls?|gql|tf|tofu|dart|zig|hs|ml|mli|erl|clj|cljs|fs|vb|groovy|pl|pm|r|jl"
    r"|m|mm|nim|ps1|vim|el|sol|cu|pyx|pxd|f90|astro|html?|erb|jinja2?|j2|hbs|twig|cshtml|razor|heex)"
)


def role_of(path: str, *, has_grammar: bool, text: str = "") -> Role:
    """Return the file's role. `has_grammar`: the file is in a programming language that repomap parses."""
    name = path.rpartition("/")[2]
    lower = name.lower()
    folders = _PACKAGE_FOLDERS.sub(r"\1", path[: -len(name)])  # com/example/ is a package, not a folder of examples
    is_program = has_grammar or bool(_TEXT_PROGRAM_NAME.fullmatch(lower))
    if not has_grammar and (_DATA_NAME.fullmatch(lower) or _TRANSLATION_FOLDER.search(folders)):
        return "data"
    if _is_test(folders, name, is_program, text):
        return "test" if has_grammar else "doc" if lower == "readme.md" else "data"
    in_docs = bool(_DOC_FOLDER.search(folders))
    if not has_grammar and (_DOC_NAME.fullmatch(lower) or (in_docs and lower.endswith((".txt", ".html")))):
        return "doc"
    if in_docs or ".stories." in lower or _EXAMPLE_FOLDER.search(folders):
        return "data" if _MARKUP_NAME.fullmatch(lower) else "example"
    return "code" if is_program else "config"


def example_folder(path: str) -> str:
    """Return the folder that holds all examples or documents, if the path lies in one, and else ""."""
    found = _EXAMPLE_FOLDER.search(path) or _DOC_FOLDER.search(path)
    return path[: found.end() - 1] if found else ""


def is_translation(path: str) -> bool:
    """Return whether the file holds the texts of an interface, in any format, even that of a program."""
    return bool(_CATALOGUE.search(path))


def is_named_like_tests(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(path.rpartition("/")[2]))


def _is_test(folders: str, name: str, is_program: bool, text: str) -> bool:
    outer, is_production = _PRODUCTION_FOLDER.subn(r"\1", folders)  # a package there may have any name
    if _TEST_FOLDER.search(outer) or _TEST_SUITE_FOLDER.search(outer):
        return True
    if is_production or not is_program:
        return False
    in_specs = bool(_SPEC_FOLDER.search(folders))
    if _TEST_NAME.fullmatch(name) or (in_specs and name.endswith((".rb", ".lua"))):
        return True
    return bool((in_specs or _SPEC_NAME.fullmatch(name)) and _TEST_CODE.search(text))
