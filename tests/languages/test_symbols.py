from textwrap import dedent

import pytest

from languages.samples import CODE, SYMBOLS
from repomap.languages import LANGUAGES, parse


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_definition_is_found_and_nothing_else(language):
    symbols = parse(language, CODE[language]).symbols
    found = [f"{s.start_line}-{s.end_line} {s.kind} {s.qualified_name}: {s.signature}" for s in symbols]
    assert found == SYMBOLS[language]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_symbol_lies_in_its_parent_and_points_at_its_name(language):
    symbols, lines = parse(language, CODE[language]).symbols, CODE[language].split("\n")
    for index, symbol in enumerate(symbols):
        assert lines[symbol.name_line - 1][symbol.name_column :].lstrip("\"'`:").startswith(symbol.name.split()[0])
        if symbol.parent >= 0:
            parent = symbols[symbol.parent]
            assert symbol.parent < index
            assert parent.start_line <= symbol.start_line <= symbol.end_line <= parent.end_line


def test_columns_count_code_points_and_only_a_line_feed_ends_a_line():
    (symbol,) = parse("javascript", "\f/*\u2028*/\n/*😀*/function f(){}").symbols
    assert (symbol.name_line, symbol.name_column) == (2, 14)


@pytest.mark.parametrize(
    ("language", "code", "lead_line"),
    [
        ("python", 'def f():\n    """Adds an\n    item.\n\n    More.\n    """\n    return 1', 1),
        ("python", "x()  # not this\n#: Adds an item.\nf = 1", 2),
        ("typescript", "// other\n\n/**\n * Adds an item.\n * @param x\n */\nexport const f = () => 1", 3),
        ("java", "class A {\n/** Adds an {@link item}. */\n@Deprecated\nvoid f() {} }", 2),
        ("csharp", 'class A {\n/// <summary>\n/// Adds an <see cref="item"/>.\n/// </summary>\nvoid f() {} }', 2),
        ("rust", "//! The module.\n/// Adds an item.\n///\n/// More.\n#[inline]\nfn f() {}", 2),
        ("go", "package a\n\n// Adds an item.\n//go:noinline\nfunc f() {}", 3),
        ("cpp", "/** @brief Adds an item. */\nMY_BEGIN_EXPORT\nMY_API void f() {}", 1),
        ("lua", "--- Adds an item.\n---@param x number\nlocal function f(x) end", 1),
        ("ruby", "class A\n  # Adds an item.\n  def f; end\nend", 2),
        ("elixir", 'defmodule A do\n@doc """\nAdds an item.\n\nMore.\n"""\ndef f, do: 1\nend', 2),
        ("sql", "create table t (\n-- Adds an item.\nf int)", 2),
        ("graphql", '"""\nAdds an item.\n"""\nscalar f', 1),
        ("markdown", "# f\n\n![badge](a.svg)\n\nAdds an [item](a.md).\n\nMore.", 1),
    ],
)
def test_the_doc_is_the_first_paragraph_without_marks(language, code, lead_line):
    symbol = parse(language, code).symbols[-1]
    assert (symbol.name, symbol.doc, symbol.lead_line) == ("f", "Adds an item.", lead_line)


@pytest.mark.parametrize(
    ("language", "code", "doc"),
    [
        ("python", '#!/bin/python\n# Copyright A\n"""The cart."""', "The cart."),
        ("python", "# -*- coding: utf-8 -*-\n\n# About f.\ndef f(): pass", ""),
        ("go", "// Copyright A.\n\n//go:build linux\n\n// The cart.\npackage a", "The cart."),
        ("rust", "//! The cart.\nfn f() {}", "The cart."),
        ("c", "/* Use is governed by the MIT license. */\n\nint x;", ""),
        ("php", "<?php\n/** The cart. */\n\nnamespace A;", "The cart."),
        ("elixir", 'defmodule A do\n@moduledoc "The cart."\nend', "The cart."),
    ],
)
def test_a_file_describes_itself_but_not_by_its_licence(language, code, doc):
    assert parse(language, code).doc == doc


@pytest.mark.parametrize(
    ("language", "code", "route"),
    [
        ("python", '@bp.route("/a/<id>", methods=["GET", "PUT"])\ndef f(): pass', "GET /a/<id>, PUT /a/<id>"),
        ("python", '@login\n@router.post(\n  path="/a/", tags=["get"])\nasync def f(): pass', "POST /a/"),
        ("python", '@mock.patch("os.getcwd")\n@pytest.mark.parametrize("path", ["/a"])\ndef f(): pass', ""),
        ("java", '@RequestMapping("/a") class A { @GetMapping(value = "/{id}") void f() {} }', "GET /a/{id}"),
        ("java", '@Path("a") class A { @DELETE @Path("{id}") void f() {} }', "DELETE /a/{id}"),
        ("java", 'class A { @RequestMapping(path = "/a", method = RequestMethod.PUT) void f() {} }', "PUT /a"),
        ("kotlin", '@RequestMapping("/a")\nclass A {\n  @PostMapping\n  fun f() {}\n}', "POST /a"),
        ("csharp", '[Route("[controller]")] class AController { [Auth, HttpGet("b")] void f() {} }', "GET /A/b"),
        ("typescript", "@Controller('a')\nexport class A {\n@Get(':id')\nf() {} }", "GET /a/:id"),
        ("php", "<?php #[Route('/a')] class A { #[Route('/b', methods: ['GET'])] function f() {} }", "GET /a/b"),
        ("rust", '#[get("/a/{id}")]\nasync fn f() {}', "GET /a/{id}"),
    ],
)
def test_a_route_has_its_verb_and_the_prefix_of_its_class(language, code, route):
    symbol = parse(language, code).symbols[-1]
    assert (symbol.name, symbol.route) == ("f", route)


@pytest.mark.parametrize(
    "code",
    [
        'fun a() = routing {\n    val x = y\n    get("/") {\n    }\n}',
        "actual class A\nactual constructor(\n    x: Int\n) : B {\n    val y = x\n}",
        'val a = $$"$x"',
    ],
)
def test_kotlin_that_the_grammar_misreads_hides_nothing_after_it(code):
    assert parse("kotlin", code + "\n\nfun last() {}\n").symbols[-1].qualified_name == "last"


def test_python_bodies_end_where_the_interpreter_ends_them():
    code = '''
    def strings():
        return """
    def quoted():
        pass
    """
    def brackets():
        x = [
    y,
        ]
        return x
    def comment():
        x = 1
    # at the margin
        return x

    def nested():
        x = 1
        def inner():
            if x: import os
    last = 1
    '''
    parsed = parse("python", dedent(code))
    assert [(s.qualified_name, s.start_line, s.end_line) for s in parsed.symbols] == [
        ("strings", 2, 6),
        ("brackets", 7, 11),
        ("comment", 12, 15),
        ("nested", 17, 20),
        ("nested.inner", 19, 20),
        ("last", 21, 21),
    ]
    assert '"os"' in parsed.facts


@pytest.mark.parametrize(
    "aside", ['!!! abstract "Usage"\n        [Models](m.md)', ".. deprecated:: 2.0\n        Use g."]
)
def test_an_admonition_is_not_the_doc(aside):
    (symbol,) = parse("python", f'def f():\n    """{aside}\n\n    Adds an item.\n    """').symbols
    assert symbol.doc == "Adds an item."
