import ast
import re
from pathlib import Path

import pytest

import repomap
from languages.samples import CODE
from repomap.languages import LANGUAGES, uses_in
from repomap.languages.catalog import CATALOG, PROGRAMMING_LANGUAGES, constructs_module, syntax_module
from repomap.languages.reader import read_uses
from repomap.languages.rules import rules_of
from repomap.languages.uses.facts import from_bytes
from repomap.languages.uses.type_text import parse_type

PACKAGE = Path(repomap.__file__).parent
# Two keys of JSON answers, and the name of a notebook's kernel.
NO_LANGUAGE = {
    ("lsp/page_requests.py", "html"),
    ("context/slices/tiers.py", "markdown"),
    ("files/notebooks.py", "python"),
}


def uses(language, code):
    """Unlike `uses_in`, it lets a fault in a construct through."""
    grammar, syntax = syntax_module(language).GRAMMARS[language], constructs_module(language).SYNTAX
    return read_uses(grammar, syntax, rules_of(language), code)


def test_only_the_languages_package_names_a_language():
    named = {
        (file.relative_to(PACKAGE).as_posix(), node.value)
        for file in PACKAGE.rglob("*.py")
        if file.relative_to(PACKAGE).parts[0] not in ("languages", "frameworks")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in LANGUAGES
    }
    assert named == NO_LANGUAGE


@pytest.mark.parametrize("language", PROGRAMMING_LANGUAGES)
def test_a_language_has_the_files_of_the_recipe(language):
    recipe = (PACKAGE.parents[1] / "docs/languages.md").read_text("utf-8").partition("## Adding a language")[2]
    wanted = set(re.findall(r"\| `(\w+\.py)` \|", recipe))
    folders = [PACKAGE / "languages" / name for name in (CATALOG[language].folder, CATALOG[language].resolver) if name]
    assert len(wanted) == 4
    assert wanted <= {file.name for folder in folders for file in folder.iterdir()}


def test_uses_are_in_code_and_are_neither_definitions_nor_locals():
    code = 'from db import save\n# save\ndef f(é): return é.save("save"), g(save=1), f"{save}"\ndef g(save): save()'
    found = [
        (use.line, use.column, use.is_call, use.in_import)
        for use in uses("python", code).in_order()
        if use.name == "save"
    ]
    assert found == [(1, 15, False, True), (3, 19, True, False), (3, 47, False, False)]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("typescript", "x?.save<T>(1)"),
        ("vue", "<script>x.save()</script>"),
        ("go", "package a\nfunc f() { x.\n  save() }"),
        ("rust", "fn f() { x::save::<T>(); }"),
        ("rust", "fn f() { m!(a => x.save()); }"),
        ("java", "class A { void f() { x\n  .save(); } }"),
        ("kotlin", "fun f() { x!!.save { 1 } }"),
        ("scala", "object A { x.save(1) }"),
        ("c", "void f() { x->save(); }"),
        ("cpp", "void f() { a::x::save<T>(); }"),
        ("csharp", "class A { void F() { x?.save<T>(); } }"),
        ("ruby", "X&.save 1"),
        ("php", "<?php $x->save();"),
        ("swift", "x.save { 1 }"),
        ("dart", "void f() { x?.save<Cart>(1); }"),
        ("lua", "x:save 'a'"),
        ("elixir", "X.save 1"),
    ],
)
def test_a_call_knows_its_receiver(language, code):
    (use,) = [use for use in uses(language, code).in_order() if use.name == "save"]
    tag, receiver, *_ = use.expression
    assert (tag, use.is_call) == ("member", True)
    assert {"x", "$x", "X"} & set(receiver[1:3])


@pytest.mark.parametrize("language", PROGRAMMING_LANGUAGES)
def test_code_that_stops_anywhere_gives_uses_that_stand_there(language):
    for end in (*range(0, len(CODE[language]), 17), None):
        code = CODE[language][:end]
        lines = code.split("\n")
        for use in uses(language, code).in_order():
            assert (
                lines[use.line - 1][use.column :].lstrip("$").startswith(use.name.lstrip("$").removesuffix("Attribute"))
            )


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def f(x):\n" + "    x = x.next(x) or x\n" * 3_000 + "    last()"),
        ("javascript", "last();\nx" + ".next()" * 3_000),
        ("javascript", "last();\n" + "f(() => " * 3_000 + ")" * 3_000),
        ("typescript", "last();\nlet x: " + "A<" * 3_000 + "B" + ">" * 3_000),
        ("rust", "fn f() { last(); " + "m!(a, " * 300 + ")" * 300 + "; }"),
        ("dart", "void f() { last(); " + "A(child: (x) { if (x) return " * 300 + "1" + "; })" * 300 + "; }"),
    ],
    ids=["assignments", "calls", "functions", "types", "macros", "widgets"],
)
def test_long_and_deep_code_is_read_in_little_space(language, code):
    found = uses(language, code)
    assert "last" in found.by_name
    assert len(found.to_bytes()) < len(code) + 2_000


@pytest.mark.parametrize(
    ("language", "start", "link", "end"),
    [
        ("javascript", "function f(own) { own", ".then(use#, own)", " }"),
        ("javascript", "function f(own) { return ", "own ? use#() : ", "0 }"),
        ("python", "def f(own):\n    return own", " + use#(own)", ""),
        ("go", "package p\nfunc f(own bool) { ", "if own { v := own; use#(v) } else ", "{} }"),
        ("rust", "fn f(own: A) { own", ".route(use#, own)", "; }"),
        ("java", "class A { void f(int own) { ", "if (own > 0) { use#(own); } else ", "{} } }"),
        ("kotlin", "fun f(own: A) { own", ".let { use#(own) }", " }"),
        ("ruby", "def f(own)\n  own", ".then { use#(own) }", "\nend"),
    ],
)
def test_a_long_chain_keeps_its_uses_and_its_locals(language, start, link, end):
    found = uses(language, start + "".join(link.replace("#", str(at)) for at in range(1_500)) + end).by_name
    assert found.keys() >= {f"use{at}" for at in range(1_500)}
    assert not found.keys() & {"own", "v"}


def test_uses_survive_being_stored():
    found = uses_in("java", CODE["java"])
    assert found.by_name
    assert from_bytes(found.to_bytes()) == found


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("python", '"Optional[list[a.Order]]"', "list(a.Order)"),
        ("python", "Order | Draft | None", "union(Order Draft)"),
        ("typescript", ": readonly Order[] | undefined", "list(Order)"),
        ("typescript", "(a: Order, b?: number) => Promise<Draft>", "function(Order number Promise(Draft))"),
        ("typescript", "{ order: Order; size?: number }", "record(Order number)"),
        ("typescript", "Kinds[keyof Kinds]", "any"),
        ("go", "(all map[string][]*db.Order, err error)", "tuple(map(string list(db.Order)) error)"),
        ("rust", "&'a mut Option<Box<dyn Store + Send>>", "Option(union(Store Send))"),
        ("java", "Map<String, ? extends Order>[]", "list(Map(String Order))"),
        ("cpp", "const std::unique_ptr<Order>&", "Order"),
        ("csharp", "var", "none"),
    ],
)
def test_types_as_each_language_spells_them(language, text, expected):
    def spelt(found):
        head = ".".join(found.name) if found.kind == "named" else found.kind
        return f"{head}({' '.join(map(spelt, found.arguments))})" if found.arguments else head

    assert spelt(parse_type(text, constructs_module(language).SYNTAX.types)) == expected
