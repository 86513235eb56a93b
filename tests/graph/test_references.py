import pytest

from repomap import Cursor, InvalidRequestError
from repomap.graph.inference import Inference
from repomap.graph.references import list_references
from support import write_files

AMPLE = 120  # seconds for jedi, so that a slow machine changes no answer

MODELS = {
    "src/shop/__init__.py": "from .models import Order",
    "src/shop/models.py": """
        class Order:
            def save(self): ...
        class Draft:
            def save(self): ...
        def make():
            return Order()
        """,
    "src/shop/views.py": """
        from shop import Order
        from shop.models import Draft, make
        def checkout(unknown):
            Order().save()
            x = Draft()
            x.save()
            unknown.save()
            make().save()  # save()
        """,
    "unrelated.py": "def f(x):\n    x.save()",
}


def found(repo, target, seconds=0):
    return [
        (use.path, use.line, use.confidence == "confirmed")
        for use in repo.references(target, seconds=seconds).references
    ]


def lines(repo, target):
    return [f"{path}:{line}" for path, line, _ in found(repo, target)]


def test_jedi_confirms_rejects_or_leaves_open_and_sees_buffers(open_repo):
    repo = open_repo(MODELS)
    views = "src/shop/views.py"
    assert found(repo, "Order.save", AMPLE) == [(views, 4, True), (views, 7, False), (views, 8, True)]
    assert [(row.symbol, row.confidence) for row in repo.impact("Order.save", seconds=AMPLE).dependents] == [
        ("checkout", "confirmed")
    ]

    repo.set_buffer("src/shop/models.py", (repo.root / "src/shop/models.py").read_text().replace("Order()", "Draft()"))
    assert found(repo, "Order.save", AMPLE) == [(views, 4, True), (views, 7, False)]


def test_without_time_nothing_is_confirmed_and_it_says_so(open_repo):
    repo = open_repo(MODELS)
    uses = repo.references("Order.save", seconds=0).references
    assert [(use.line, use.confidence) for use in uses] == [
        (4, "resolved"),
        (7, "possible"),
        (8, "resolved"),
    ]

    snapshot = repo._session.index.snapshot()
    with Inference(snapshot, repo.root, repo.settings.cache_dir, 1e-6) as inference:
        result = list_references(snapshot, "src/shop/models.py", snapshot.symbols("src/shop/models.py")[1], inference)
    assert "ran out" in result.notice
    assert {use.line for use in result.references} >= {4, 7, 8}


def test_jedi_runs_no_workspace_code_and_caches_none(open_repo, root, tmp_path, monkeypatch):
    marker = tmp_path / "ran"
    trap = f"open({str(marker)!r}, 'w').close()\n"
    names = ("json", "jedi", "gi", "setuptools", "sitecustomize", "conftest", "setup")
    write_files(root, {f"{name}.py": trap for name in names})
    monkeypatch.chdir(root)
    monkeypatch.setenv("PYTHONPATH", str(root))
    repo = open_repo(
        {
            "keys.py": "WORD = 'swordfish'\ndef run(): ...",
            "main.py": "import gi, distutils, keys\nkeys.run()\ngi.x.run()\ndistutils.x.run()",
        }
    )
    assert found(repo, "run", AMPLE) == [("main.py", 2, True)]
    assert not marker.exists()
    cached = [file for file in (repo.settings.cache_dir / "jedi").rglob("*") if file.is_file()]
    assert cached
    assert not any(b"swordfish" in file.read_bytes() for file in cached)


def test_only_files_that_import_the_function_count(open_repo):
    repo = open_repo(
        {
            "config.py": "def load(): ...",
            "other.py": "def load(): ...",
            "a.py": "from config import load as read\nread()",
            "b.py": "import config as c\nimport json\nc.load()\njson.load()\n'load'",
            "c.py": "import config\nfrom other import load\nload()",
            "d.py": "from a import read\nread()",
        }
    )
    assert lines(repo, "config.load") == ["a.py:1", "a.py:1", "a.py:2", "b.py:3", "d.py:1", "d.py:2"]


@pytest.mark.parametrize(
    ("target", "files", "expected"),
    [
        (
            "btn.ts::Btn",
            {
                "btn.ts": "export default function Btn() {}",
                "index.ts": "export { default as Button } from './btn';",
                "a.ts": "import Thing from './btn';\nThing();",
                "b.ts": "import { Button } from './index';\nButton();",
                "c.ts": "function Btn() {}\nBtn();",
            },
            ["a.ts:2", "b.ts:2"],
        ),
        (
            "parse",
            {
                "p.js": "function parse() {}\nmodule.exports = { parse };",
                "a.js": "const { parse: read } = require('./p');\nread();\nJSON.parse();",
                "b.js": "const p = require('./p');\np.parse();",
            },
            ["a.js:2", "b.js:2"],
        ),
        (
            "db/db.go::New",
            {
                "go.mod": "module example.com/m",
                "db/db.go": "package db\nfunc New() {}",
                "db/use.go": "package db\nfunc use() { New() }",
                "web/web.go": "package web\nfunc New() {}",
                "main.go": 'package main\nimport (\n\tstore "example.com/m/db"\n\t"example.com/m/web"\n)\n'
                "func main() {\n\tstore.New()\n\tweb.New()\n}",
            },
            ["db/use.go:2", "main.go:7"],
        ),
        (
            "open",
            {
                "Cargo.toml": '[package]\nname = "x"',
                "src/lib.rs": "mod db;\nmod a;\nmod b;\npub use db::open;",
                "src/db.rs": "pub fn open() {}",
                "src/a.rs": "use crate::open;\nfn a() {\n    open();\n    File::open();\n}",
                "src/b.rs": "use crate::db;\nfn b() {\n    db::open();\n    crate::db::open();\n}",
            },
            ["src/a.rs:3", "src/b.rs:3", "src/b.rs:4"],
        ),
        (
            "Ledger.post",
            {
                "a/Ledger.java": "package a;\npublic class Ledger {\n  public void post() {}\n}",
                "b/Pay.java": "package b;\nimport a.Ledger;\nclass Pay {\n  void go(Ledger l) { l.post(); }\n}",
                "c/Mail.java": "package c;\nclass Mail {\n  void post() {}\n  void go() { post(); }\n}",
            },
            ["b/Pay.java:4"],
        ),
        (
            "M.greet",
            {
                "lua/hello.lua": "local M = {}\nfunction M.greet() end\nreturn M",
                "lua/main.lua": "local h = require('hello')\nh.greet()",
            },
            ["lua/main.lua:2"],
        ),
        (
            "Shop.Cart.total",
            {
                "lib/cart.ex": "defmodule Shop.Cart do\n  def total(c), do: c\nend",
                "lib/pay.ex": "defmodule Shop.Pay do\n  alias Shop.Cart\n  def go(c), do: Cart.total(c)\nend",
            },
            ["lib/pay.ex:3"],
        ),
        (
            "Ledger",
            {
                "A.cs": "namespace Shop.Books;\npublic class Ledger {}",
                "B.cs": "using Shop.Books;\nclass Pay {\n  Ledger l;\n}",
            },
            ["B.cs:3"],
        ),
    ],
)
def test_other_languages_match_by_name(open_repo, target, files, expected):
    repo = open_repo(files)
    uses = repo.references(target).references
    assert [
        f"{use.path}:{use.line}"
        for use in uses
        if use.line > 1 and "pub use" not in use.text and "exports" not in use.text
    ] == expected
    assert "confirmed" not in {use.confidence for use in uses}


def test_a_file_is_no_symbol(open_repo):
    with pytest.raises(InvalidRequestError, match="names no symbol"):
        open_repo(MODELS).references("unrelated.py")


NAMESPACED = {
    "php": (
        "<?php\nnamespace App;\nclass Client {}",
        "<?php\nnamespace App;\nuse Psr\\Client\\Failure;\nnew Client(); // ours\nnew \\App\\Client(); // ours\n"
        "new \\Vendor\\Client();\nnew \\Client();",
        "<?php\nnamespace Shop\\Client;\nuse Other\\Client;\nnew Client();",
        "<?php\nnamespace App;\nuse Other\\Client as Theirs;\nnew Client(); // ours",
    ),
    "rb": ("module App\n  class Client; end\nend", "App::Client.new # ours\nFaraday::Client.new"),
    "hpp": ("class Client {};", '#include "0.hpp"\nClient a; // ours\nstd::Client b;'),
}


@pytest.mark.parametrize("suffix", NAMESPACED)
def test_a_namesake_in_another_namespace_is_no_reference(open_repo, suffix):
    files = {f"{number}.{suffix}": text for number, text in enumerate(NAMESPACED[suffix])}
    ours = [line for text in files.values() for line in text.split("\n") if line.endswith("ours")]
    assert [usage.text for usage in open_repo(files).references("Client").references] == ours


SAME_SPELLING = {
    "ex": ("put", "defmodule A do\ndef put(a), do: a\ndef f(put) do\nput\n1 |> put # ours\nput :a # ours\nend\nend"),
    "java": ("keySet", "class A {\nvoid keySet() {}\nvoid f(Set keySet) {\nkeySet.size();\nkeySet(); // ours\n}\n}"),
    "rs": ("retry", "fn retry() {}\nfn f() {\nretry::other();\nretry::<u8>(); // ours\n}"),
    "kt": (
        "A.body",
        "open class A(val body: Int)\nclass B {\nfun f() = g { body -> body }\n}\nclass C : A(1) {\n"
        "fun f() = body // ours\n}",
    ),
}


@pytest.mark.parametrize("suffix", SAME_SPELLING)
def test_a_variable_or_a_module_of_the_same_name_is_no_reference(open_repo, suffix):
    name, text = SAME_SPELLING[suffix]
    ours = [line for line in text.split("\n") if line.endswith("ours")]
    assert [usage.text for usage in open_repo({f"a.{suffix}": text}).references(name).references] == ours


def test_a_method_is_inherited_through_other_files_unless_overridden(open_repo):
    child = "from middle import {0}\nclass Child({0}):\n    def go(self):\n        self.run()"
    files = {
        "base.py": "class Base:\n    def run(self): ...",
        "middle.py": "from base import Base\nclass Plain(Base): ...\nclass Own(Base):\n    def run(self): ...",
        "plain.py": child.format("Plain"),
        "own.py": child.format("Own"),
    }
    assert [usage.path for usage in open_repo(files).references("Base.run", seconds=0).references] == ["plain.py"]


def test_a_cursor_on_a_definition_means_that_one(open_repo):
    repo = open_repo({"a.kt": "class Box(val size: Int)", "b.py": "def outer():\n    def inner(): ...\n    inner()"})
    assert repo.references(Cursor("a.kt", 1, 7)).target.symbol == "Box"
    assert [usage.line for usage in repo.references(Cursor("b.py", 2, 9), seconds=0).references] == [3]


def marked(repo, target):
    return [(use.line, use.confidence) for use in repo.references(target, seconds=0).references if use.symbol]


def test_a_record_from_a_query_on_a_model_is_likely_of_that_model(open_repo):
    model = "from django.db import models\n" + "class {}(models.Model):\n    def save(self): ...\n" * 2
    code = """
        import shop
        def work():
            shop.Order.objects.filter(paid=True).first().save()
            for each in shop.Order.objects.all():
                each.save()
            shop.Line.objects.get(pk=1).save()
            shop.Order.objects.get(pk=1).lines.first().save()
            shop.Order.objects.all().save()
        """
    repo = open_repo({"shop.py": model.format("Order", "Line"), "work.py": code})
    assert marked(repo, "Order.save") == [(3, "likely"), (5, "likely")]
    assert [place.line for place in repo.references("Order.save", seconds=0).unexplained] == [7, 8]


def test_a_call_on_a_librarys_type_may_run_an_override(open_repo):
    parser = "import argparse\nclass Strict(argparse.ArgumentParser):\n    def parse_args(self): ...\n"
    code = "import argparse, other\ndef run(a: argparse.ArgumentParser, b: other.Parser):\n"
    code += "    a.parse_args()\n    b.parse_args()"
    assert marked(open_repo({"strict.py": parser, "main.py": code}), "Strict.parse_args") == [(3, "possible")]


def test_a_wrapper_of_the_same_name_does_not_hide_the_method_that_it_calls(open_repo):
    wrapper = (
        "class All:\n    def format_body(self):\n        for each in self.plugins:\n            each.format_body()"
    )
    repo = open_repo({"plugin.py": "class Plugin:\n    def format_body(self): ...", "all.py": wrapper})
    assert marked(repo, "Plugin.format_body") == [(4, "possible")]


def test_a_receiver_with_the_name_of_its_type_is_likely_of_it_where_nothing_is_imported(open_repo):
    files = {f"{name}.rb": f"class {name.title()}\n  def deliver; end\nend" for name in ("room", "inbox")}
    repo = open_repo(files | {"note.rb": "def post(room)\n  room.deliver\nend"})
    assert (marked(repo, "Room.deliver"), marked(repo, "Inbox.deliver")) == ([(2, "likely")], [])


def test_a_template_that_spells_a_used_functions_name_leaves_the_answer_incomplete(open_repo):
    code = "def round_up(x): ...\nFILTERS = {'round_up': round_up}"
    found = open_repo({"app.py": code, "templates/a.html": "{{ total|round_up }}"}).references("round_up")
    assert ([place.path for place in found.unexplained], found.complete) == (["templates/a.html"], False)


def test_calling_a_value_that_is_declared_as_a_class_gives_its_instance(open_repo):
    code = """
        class Plugin:
            def run(self): ...
        class Maker:
            def __call__(self): ...
            def run(self): ...
        def work(kinds: list[type[Plugin]], maker: Maker):
            for kind in kinds:
                kind().run()
            maker().run()
        """
    repo = open_repo({"a.py": code})
    assert (8, "resolved") in marked(repo, "Plugin.run")
    assert (9, "resolved") not in marked(repo, "Maker.run")
