import json

import pytest

from languages.samples import CODE
from languages.workspaces import links_of
from repomap.base import limits
from repomap.languages import LANGUAGES, parse, uses_in


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def a(): pass\ndef broken(x,\n    return [\ndef b(): pass\nclass C:\n    def d(self): pass\n"),
        ("javascript", "function a() {}\nfunction x() {\n  if (y) {\n}\nfunction b() {}\nclass C {\n  d() {}\n}\n"),
        ("go", "package p\nfunc a() {}\nfunc x() {\n\tf(y, [\n}\nfunc b() {}\nfunc (C) d() {}\n"),
        ("rust", 'fn a<\'t>(x: &\'t u8) {}\nfn x() {\n    f("y\n}\nfn b() {}\nimpl C {\n    fn d() { "" }\n}\n'),
        ("cpp", "void a() {}\nvoid x(int y,\n{\n  z();\n}\nvoid b() {}\nclass C {\n  void d() {}\n};\n"),
        ("ruby", "def a; end\ndef x\n  if y\n    z\nend\ndef b; end\nclass C\n  def d; end\nend\n"),
    ],
)
def test_a_syntax_error_costs_only_its_own_definition(language, code):
    assert {symbol.qualified_name for symbol in parse(language, code).symbols} >= {"a", "b", "C.d"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_deep_brackets_leave_the_symbols_before_them(language):
    code = CODE[language] + "\nf" + "(" * 5_000 + "1" + ")" * 5_000 + ";\n"
    parsed = parse(language, code)
    assert not parsed.problem
    expected = {symbol.name for symbol in parse(language, CODE[language]).symbols if symbol.kind != "module"}
    assert {symbol.name for symbol in parsed.symbols} >= expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_code_that_stops_anywhere_gives_lines_that_exist(language):
    for end in range(0, len(CODE[language]), 3):
        code = CODE[language][:end]
        parsed = parse(language, code)
        assert not parsed.problem, code
        for each in parsed.symbols:
            assert 1 <= each.lead_line <= each.start_line <= each.name_line <= each.end_line <= code.count("\n") + 1


@pytest.mark.parametrize(
    ("language", "code"), [("javascript", "} ) ( [ @\n" * 90_000), ("scala", "`" * 900_000)], ids=["parser", "scanner"]
)
def test_a_slow_parse_is_cut_short_and_the_next_one_works(language, code, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_PARSE_SECONDS", 0.05)
        assert parse(language, code).problem == "parsing took over 0.05 s"
        assert not uses_in(language, code).by_name
    assert parse(language, CODE[language]).symbols


def test_a_long_run_of_errors_is_not_queried():
    assert parse("bash", "`" * 100_001).problem == "it has too many syntax errors"


def test_kotlin_that_ends_in_an_annotation_is_parsed_to_its_end():
    assert parse("kotlin", "val limit = 3\n@Tab").symbols[0].name == "limit"


def test_a_name_is_on_one_line():
    assert parse("csharp", "namespace Shop\n  .Core {}").symbols[0].qualified_name == "Shop.Core"


_ODD_VALUES = [None, 1, "", "../../..", "./tsconfig.json", [[]], [1, None], {"*": 1}, {".": [{}]}, {"*": [None]}]
_KEYS = "name extends references include files exports imports main workspaces dependencies autoload compilerOptions"
_BROKEN_TEXTS = [
    "{",
    '"' * 50_001,
    "/*" * 50_000,
    "[" * 50_000,
    "a." * 100_000 + "b=1",
    "\0",
    "tool=1\nlib=[1]\ntarget=2",
]
_BROKEN_TEXTS += [json.dumps(dict.fromkeys(_KEYS.split(), value)) for value in _ODD_VALUES]
_BROKEN_TEXTS += [
    json.dumps({"compilerOptions": dict.fromkeys(["paths", "baseUrl", "rootDirs", "customConditions"], value)})
    for value in _ODD_VALUES
]
_MANIFESTS = "package.json tsconfig.json composer.json pyproject.toml Cargo.toml go.mod go.work a.csproj a.rockspec"


@pytest.mark.parametrize("text", _BROKEN_TEXTS, ids=lambda text: ascii(text[:50]))
def test_a_broken_manifest_costs_no_edge_that_needs_none(text):
    files = {
        "a.ts": 'import "./b"; import "x"; import "#y"',
        "b.ts": "",
        "a.py": "import b, x",
        "b.py": "",
        "src/lib.rs": "mod b; use x::y;",
        "src/b.rs": "",
        "a.go": 'package a\nimport "x"\nvar _ = B',
        "b.go": "package a\nvar B = 1",
        "a.php": "<?php new B();",
        "b.php": "<?php class B {}",
        "a.cs": "class A : B {}",
        "b.cs": "class B {}",
        "a.lua": 'require "b"',
        "b.lua": "",
    }
    expected = links_of(files)
    assert sum(" b." in link or "/b." in link for link in expected) == 7
    assert links_of(files | dict.fromkeys(_MANIFESTS.split(), text)) == expected


def test_configs_that_extend_each_other_after_a_byte_order_mark_are_read():
    files = {
        "tsconfig.json": '\ufeff{"extends": ["./base.json", "./tsconfig"]}',
        "base.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": {"u": ["./util"]}}}',
        "a.ts": 'import "u"',
        "util.ts": "",
    }
    assert links_of(files) == ["a.ts:1 import util.ts"]
