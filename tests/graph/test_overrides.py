import pytest

from repomap import Cursor

PYTHON = {
    "base.py": "class Store:\n    def persist(self):\n        pass\n\n    def shut(self):\n        self.persist()",
    "middle.py": "import base\n\nclass Buffered(base.Store):\n    pass",
    "sql.py": "from middle import Buffered as Base\n\nclass Sql(Base):\n    def persist(self):\n"
    "        return write()\n\ndef write():\n    pass",
    "disk.py": "from base import Store\n\nclass Disk(Store):\n    def persist(self):\n        super().persist()\n\n"
    "class Tape(Store):\n    def rewind(self):\n        self.persist()\n\n"
    "    def eject(self):\n        Store.persist(self)",
    "job.py": "from base import Store\n\ndef nightly(store: Store):\n    store.persist()",
    "game.py": "class Game:\n    def persist(self):\n        pass\n\ndef leave(game: Game):\n    game.persist()",
    "tests/test_job.py": "from job import nightly\n\ndef test_nightly(store):\n    nightly(store)",
}

# In each, Sql overrides Store's method and is called through it by `nightly`. Other only mentions Store.
LANGUAGES = {
    "ts": {
        "store.ts": "export interface Store {\n  persist(): void\n}",
        "sql.ts": "import { Store } from './store'\nexport class Sql<T> implements Store {\n  persist() {}\n}\n"
        "export class Other<T extends Store> extends Array<Store> {\n  persist() {}\n}",
        "job.ts": "import { Store } from './store'\nexport function nightly(store: Store) {\n  store.persist()\n}",
    },
    "java": {
        "p/Store.java": "package p;\ninterface Store {\n  void persist();\n}",
        "p/sql.java": "package p;\nclass Sql implements Runnable, Store {\n  public void persist() {}\n}\n"
        "class Other<T extends Store> extends Box<Store> {\n  void persist() {}\n}",
        "p/Job.java": "package p;\nclass Job {\n  void nightly(Store store) {\n    store.persist();\n  }\n}",
    },
    "kt": {
        "Store.kt": "package p\ninterface Store {\n  fun persist()\n}",
        "sql.kt": "package p\nclass Sql(val done: () -> Unit) : Store {\n  override fun persist() {}\n}\n"
        "class Other(val store: Store) {\n  fun persist() {}\n}",
        "Job.kt": "package p\nfun nightly(store: Store) {\n  store.persist()\n}",
    },
    "scala": {
        "Store.scala": "package p\ntrait Store {\n  def persist(): Unit\n}",
        "sql.scala": "package p\nclass Sql extends AnyRef with Store {\n  def persist() = ()\n}\n"
        "class Other[T <: Store](store: Store) {\n  def persist() = ()\n}",
        "Job.scala": "package p\nobject Job {\n  def nightly(store: Store) = {\n    store.persist()\n  }\n}",
    },
    "cs": {
        "Store.cs": "namespace P;\ninterface Store {\n  void persist();\n}",
        "sql.cs": "namespace P;\nclass Sql : Store {\n  public void persist() {}\n}\n"
        "class Other<T> where T : Store {\n  public void persist() {}\n}",
        "Job.cs": "namespace P;\nclass Job {\n  void nightly(Store store) {\n    store.persist();\n  }\n}",
    },
    "cpp": {
        "store.hpp": "struct Store {\n  virtual void persist() = 0;\n};",
        "sql.hpp": '#include "store.hpp"\nclass Sql : public Store {\n  void persist() override;\n};\n'
        "class Other : public Box<Store> {\n  void persist();\n};",
        "sql.cpp": '#include "sql.hpp"\n\nvoid Sql::persist() {}\n\n\nvoid Other::persist() {}',
        "job.cpp": '#include "store.hpp"\nvoid nightly(Store& store) {\n  store.persist();\n}',
    },
    "rs": {
        "Cargo.toml": '[package]\nname = "p"',
        "src/lib.rs": "mod job;\nmod sql;\nmod store;",
        "src/store.rs": "pub trait Store {\n  fn persist(&self);\n}",
        "src/sql.rs": "use crate::store::Store;\nimpl<T> Store for Sql<T> {\n  fn persist(&self) {}\n}\n"
        "impl<T: Store> Other<T> {\n  fn persist(&self) {}\n}",
        "src/job.rs": "use crate::store::Store;\nfn nightly(store: &dyn Store) {\n  store.persist();\n}",
    },
    "go": {
        "go.mod": "module p",
        "store/store.go": "package store\ntype Store interface {\n  Persist()\n  Shut()\n}",
        "sql/sql.go": "package sql\ntype Sql struct{}\nfunc (s Sql) Persist() {}\nfunc (s Sql) Shut() {}\n"
        "type Other struct{}\nfunc (o Other) Persist() {}",
        "job/job.go": 'package job\nimport "p/store"\nfunc nightly(theStore store.Store) {\n  theStore.Persist()\n}',
    },
    "swift": {
        "Store.swift": "protocol Store {\n  func persist()\n}",
        "sql.swift": "struct Sql {}\nextension Sql: Store {\n  func persist() {}\n}\n"
        "struct Other<T: Store> {\n  func persist() {}\n}",
        "Job.swift": "func nightly(store: Store) {\n  store.persist()\n}",
    },
    "rb": {
        "store.rb": "class Store\n  def persist\n  end\nend",
        "sql.rb": "require_relative 'store'\nclass Sql < Store\n  def persist; end\nend\n"
        "class Other\n  def persist; end\nend",
        "job.rb": "require_relative 'store'\ndef nightly(store)\n  store.persist\nend",
    },
    "php": {
        "Store.php": "<?php\nnamespace P;\ninterface Store {\n  function persist();\n}",
        "sql.php": "<?php namespace P;\nclass Sql implements Store {\n  function persist() {}\n}\n"
        "class Other {\n  function persist() {}\n}",
        "job.php": "<?php\nnamespace P;\nfunction nightly(Store $store) {\n  $store->persist();\n}",
    },
}


def reached(impact):
    return {row.symbol.rpartition(".")[2]: row.distance for row in (*impact.dependents, *impact.tests)}


@pytest.mark.parametrize("seconds", [0, 60])
def test_an_override_reaches_the_calls_that_may_run_it(open_repo, seconds):
    impact = open_repo(PYTHON).impact("Sql.persist", seconds=seconds)
    assert reached(impact) == {"shut": 1, "nightly": 1, "test_nightly": 2}
    assert {row.confidence for row in impact.dependents} == {"likely"}
    assert "Calls of Store.persist count" in impact.notice


def test_the_walk_goes_on_through_an_override(open_repo):
    impact = open_repo(PYTHON).impact("write")
    assert reached(impact) == {"persist": 1, "shut": 2, "nightly": 2, "test_nightly": 3}


def test_overrides_do_not_make_their_name_ambiguous(open_repo):
    body = "    def format_body(self):\n        pass\n"
    files = {
        "base.py": f"class Formatter:\n{body}",
        "plugins.py": f"from base import Formatter\nclass Json(Formatter):\n{body}class Xml(Formatter):\n{body}",
        "registry.py": "import plugins\nALL = []",
        "show.py": "from registry import ALL\n\ndef show():\n    for each in ALL:\n        each.format_body()",
    }
    for more, confidence in (({}, "likely"), ({"mail.py": f"class Mail:\n{body}"}, "possible")):
        rows = open_repo(files | more).impact("Json.format_body").dependents
        assert [(row.symbol, row.confidence) for row in rows] == [("show", confidence)]


def test_many_doubtful_calls_in_tests_do_not_hide_the_one_in_the_code(open_repo):
    call = "from base import Binding\ndef {}(b):\n    b.bind()\n"
    files = {
        "base.py": "class Binding:\n    def bind(self):\n        pass",
        "form.py": "from base import Binding\nclass Form(Binding):\n    def bind(self):\n        pass",
        "web.py": call.format("handle"),
        "tests/test_web.py": "".join(call.format(f"test_{number}") for number in range(12)),
    }
    impact = open_repo(files).impact("Form.bind", seconds=0)
    assert [row.symbol for row in impact.dependents] == ["handle"]
    assert "Left out 12 possible uses" in impact.notice
    assert not impact.complete


def test_references_of_an_override_hold_the_calls_that_may_run_it_as_guesses(open_repo):
    found = open_repo(PYTHON).references("Sql.persist").references
    assert [(use.symbol, use.confidence) for use in found] == [("Store.shut", "likely"), ("nightly", "likely")]


def test_types_that_inherit_in_a_circle(open_repo):
    body = "    def persist(self):\n        pass\n"
    repo = open_repo({"a.py": f"class A(B):\n{body}\nclass B(A):\n{body}    def shut(self):\n        self.persist()"})
    assert reached(repo.impact("A.persist", seconds=0))["shut"] == 1


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_supertypes_as_each_language_declares_them(open_repo, suffix):
    repo = open_repo(LANGUAGES[suffix])
    path = next(path for path in LANGUAGES[suffix] if path.endswith(f"sql.{suffix}"))
    lines = LANGUAGES[suffix][path].lower().split("\n")
    override, unrelated = (repo.impact(Cursor(path, line, lines[line - 1].index("persist"))) for line in (3, 6))
    assert reached(override).get("nightly") == 1
    assert "store.persist count" in override.notice.lower()
    assert "Calls of" not in unrelated.notice
