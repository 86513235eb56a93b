import json
import shutil
from pathlib import Path

import pytest
from tokenizers import Tokenizer

import repomap
from context.chat_servers import SMALL_MODEL
from context.shop import SHOP
from repomap import InvalidRequestError, UnknownTargetError
from repomap.base.wire import to_wire
from repomap.context.tokens import estimate_tokens
from support import run, write_files

CEILINGS = {"anchor": 300, "guardrails": 1000, "deep": 2500}
PACKAGE = Path(repomap.__file__).parent


@pytest.fixture(scope="module")
def count_tokens():
    tokenizer = Tokenizer.from_pretrained(SMALL_MODEL)
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


def test_the_deep_slice_of_a_file(open_repo):
    assert open_repo(SHOP).context(file="shop/auth/session.py", tier="deep").markdown.splitlines() == [
        "# shop/auth/session.py (22 lines)",
        "Sessions and their lifetime.",
        "Module shop/auth/: Sign-in and sessions.",
        "## Signatures",
        "```",
        "6 class Session",
        "9   def is_expired(self, now)",
        "13   def renew(self, now)",
        "17 def open_session(token)",
        "```",
        "## Rules and decisions",
        "- INV-AUTH-EXPIRY (docs/rules.md:3): A session expires after 30 minutes without a request.",
        "- INV-AUTH-RENEW (docs/rules.md:5, no test): `Session.renew` never shortens a session.",
        "## Documents",
        "- docs/guide.md:5 Signing in: open_session",
        "## Tests",
        "- tests/test_session.py::TestSession::test_expires",
        "## Internals",
        "```",
        "21 def _lifetime()",
        "```",
        "## Dependents",
        "- shop/web/views.py:1 Session, is_expired",
        "- shop/auth/__init__.py:3 Session",
        "## Depends on",
        "- shop/store/rows.py load_row",
    ]


def test_each_tier_adds_its_sections(open_repo):
    repo = open_repo(SHOP)
    anchor, default, deep = (
        repo.context(file="shop/auth/session.py", **tier).markdown
        for tier in ({"tier": "anchor"}, {}, {"tier": "deep"})
    )
    assert deep.startswith(default + "## Internals")
    assert default.startswith(anchor + "## Rules")


@pytest.mark.parametrize("name", ["shop/store", "shop/store/", "shop.store", "store"])
def test_a_module_has_its_purpose_and_decisions(open_repo, name):
    markdown = open_repo(SHOP).context(module=name).markdown
    assert markdown.startswith("# shop/store/ (1 file)\nKeeps rows on disk.\n")
    assert "- ADR-0007 (docs/adr/0007-rows-on-disk.md:1, no test): Keep rows on disk. Everything in" in markdown


def test_a_superseded_decision_says_so(open_repo):
    record = SHOP["docs/adr/0007-rows-on-disk.md"] + "\n        ## Status\n\n        Superseded by 9\n"
    markdown = open_repo({**SHOP, "docs/adr/0007-rows-on-disk.md": record}).context(module="store").markdown
    assert ":1, superseded, no test)" in markdown


@pytest.mark.parametrize("task", ["fix how a session is expired", "INV-AUTH-EXPIRY"])
def test_a_task_leads_to_code_rules_and_tests(open_repo, task):
    markdown = open_repo(SHOP).context(task=task).markdown
    for expected in ("9   def is_expired(self, now)", "- INV-AUTH-EXPIRY (", "TestSession::test_expires"):
        assert expected in markdown


@pytest.mark.parametrize("task", ["calibrate the zebra telescope", "add support for zebras", "", "?!"])
def test_a_task_that_matches_nothing_says_so(open_repo, task):
    result = open_repo({**SHOP, "shop/cart.py": "def add(): ...\n"}).context(task=task)
    assert (result.found, result.markdown) == (False, "Nothing in the index matches this task.\n")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.rb", "class A\n  def shown\n  end\n\n  private\n\n  def hidden\n  end\nend\n"),
        ("a.hpp", "class A {\n private:\n  void hidden();\n public:\n  void shown();\n};\n"),
        ("a.ts", "export function shown() {}\nfunction hidden() {}\n"),
        ("a.rs", "pub fn shown() {}\nfn hidden() {}\n"),
        ("a.go", "package a\nfunc Is_shown() {}\nfunc hidden() {}\n"),
        ("A.java", "public class A {\n  public void shown() {}\n  void hidden() {}\n}\n"),
    ],
)
def test_what_is_private_is_internal(open_repo, path, code):
    public, _, internal = open_repo({path: code}).context(file=path, tier="deep").markdown.partition("## Internals")
    assert ("shown" in public, "hidden" in public, "hidden" in internal) == (True, False, True)


def test_a_slice_follows_the_unsaved_buffer(open_repo):
    repo = open_repo(SHOP)
    repo.set_buffer("shop/store/rows.py", "\ndef drop_row(key): ...\n")
    assert "```\n2 def drop_row(key)\n```" in repo.context(file="shop/store/rows.py").markdown


def test_ceilings_hold_for_a_real_tokenizer_in_markdown_and_json(open_repo, root, count_tokens):
    shutil.copytree(PACKAGE, root / "repomap", ignore=shutil.ignore_patterns("__pycache__", "semantic", "graph"))
    wordy = (
        '"""' + "支払いを処理する😀 " * 40 + '"""\n' + "".join(f"def 支払{n}(金額='\"\\\\'): ...\n" for n in range(300))
    )
    repo = open_repo({"données/支払.py": wordy})
    subjects = [{"file": "repomap/index/snapshot.py"}, {"file": "données/支払.py"}, {"module": "repomap/languages"}]
    for subject in [*subjects, {"module": "."}, {"task": "skip the files that hold secrets"}]:
        before = set()
        for tier, ceiling in CEILINGS.items():
            result = repo.context(**subject, tier=tier)
            assert count_tokens(result.markdown) <= ceiling, (subject, tier)
            assert count_tokens(json.dumps(to_wire(result, root), indent=2)) <= ceiling, (subject, tier)
            assert bool(result.omitted) == ("\nLeft out: " in result.markdown)
            assert before <= (before := set(result.markdown.partition("\nLeft out: ")[0].splitlines()))
    for budget in (120, 1500):
        assert budget * 0.7 < count_tokens(json.dumps(to_wire(repo.outline(max_tokens=budget), root))) <= budget


def test_the_estimate_is_near_a_real_tokenizer(count_tokens):
    files = [*sorted((PACKAGE / "index").glob("[a-z]*.py")), Path(__file__).parents[2] / "docs" / "protocol.md"]
    for file in files:
        text = file.read_text(encoding="utf-8")
        assert estimate_tokens(text) == pytest.approx(count_tokens(text), rel=0.15), file


def test_bad_subjects_name_their_cause(open_repo):
    repo = open_repo({**SHOP, ".env": "KEY=1\n", "other/store/a.py": "x = 1\n"})
    for arguments, error, message in [
        ({}, InvalidRequestError, "exactly one of"),
        ({"file": "README.md", "task": "x"}, InvalidRequestError, "exactly one of"),
        ({"file": "README.md", "tier": "all"}, InvalidRequestError, "anchor, guardrails, deep"),
        ({"task": 5}, InvalidRequestError, "`task` must be a string"),
        ({"file": "shop"}, InvalidRequestError, "is a folder"),
        ({"file": "../x.py"}, UnknownTargetError, "outside the workspace"),
        ({"file": ".env"}, UnknownTargetError, "secret"),
        ({"module": "store"}, UnknownTargetError, "ambiguous: other/store, shop/store"),
        ({"module": "shop/atuh"}, UnknownTargetError, "Nearest: shop/auth"),
    ]:
        with pytest.raises(error, match=message):
            repo.context(**arguments)


def test_the_command_exits_as_grep_does(root):
    write_files(root, SHOP)
    commands = ["--file", "shop/store/rows.py"], ["--task", "zebra"], ["--file", "none.py"]
    assert [run(root, "context", *command).returncode for command in commands] == [0, 1, 2]
