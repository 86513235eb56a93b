import pytest

from context.shop import SHOP
from repomap import UnknownTargetError
from support import eventually, git, run, run_json, write_files

CODE = {
    "src/app/users.py": "class User:\n    def save(self): ...\n\n\ndef find_user(): ...\n\n\ndef join(): ...\n",
    "src/app/orders.py": "class Order:\n    def save(self): ...\n",
}


def named_by(repo, document):
    return [f"{row.path} {row.symbol}".strip() for row in repo.impact(document, depth=1, seconds=0).dependencies]


@pytest.mark.parametrize(
    ("document", "text", "expected"),
    [
        ("a.md", "Use `User.save()`.", ["src/app/users.py User.save"]),
        ("a.md", "Call find_user first.", ["src/app/users.py find_user"]),
        ("a.md", "See `users.py` and src/app/orders.py.", ["src/app/users.py", "src/app/orders.py"]),
        ("a.md", "# `Order`\n\nThen `save()`.", ["src/app/orders.py Order", "src/app/orders.py Order.save"]),
        ("a.rst", "Use :func:`~app.users.find_user`.", ["src/app/users.py find_user"]),
        ("a.rst", ".. autoclass:: app.orders.Order", ["src/app/orders.py Order"]),
        ("a.adoc", "= Title\n\nUse `User#save`.", ["src/app/users.py User.save"]),
        ("a.md", "Then `save()`, which two classes have.", []),
        ("a.md", "Use `os.path.join`, or `join` as a word. A User is no code.", []),
        ("a.md", "```\nfind_user()\n```\nhttps://example.org/src/app/users.py", []),
        ("a.rst", "Example::\n\n    find_user()\n", []),
    ],
)
def test_a_document_links_to_what_it_names_and_to_nothing_else(open_repo, document, text, expected):
    assert named_by(open_repo({**CODE, document: text + "\n"}), document) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("is_expired", ("docs/rules.md", 3, "INV-AUTH-EXPIRY")),  # it cites the rule
        ("renew", ("docs/rules.md", 5, "INV-AUTH-RENEW")),  # the rule names it
        ("load_row", ("docs/adr/0007-rows-on-disk.md", 1, "ADR-0007")),  # the decision names its file
        ("open_session", ("docs/guide.md", 5, "")),
        ("check_password", None),
    ],
)
def test_symbols_show_the_governing_document(open_repo, name, expected):
    files = {**SHOP, "CHANGELOG.md": "# 1.0\n\nAdded `check_password()`.\n"}
    document = open_repo(files).symbols(name)[0].document
    assert (document and (document.path, document.line, document.id)) == expected


@pytest.mark.parametrize(
    ("document", "text", "expected"),
    [
        ("a.md", "## REQ-12: Fast\n\n## Safe (SEC-2)\n", ("REQ-12", "SEC-2")),
        ("a.md", "| ID | Text |\n|---|---|\n| `PAY-1` | Round down |\n", ("PAY-1",)),
        ("a.md", "---\nid: DEC-4\n---\n# Title\n", ("DEC-4",)),
        ("a.md", "1. INV-ONE - always\n\nINV-TWO: never\n", ("INV-ONE", "INV-TWO")),
        ("a.rst", ".. _REQ-3:\n\nFast\n====\n", ("REQ-3",)),
        ("a.adoc", "[[REQ-4]]\n== Fast\n", ("REQ-4",)),
        ("docs/decisions/0003-queue.md", "# Use a queue\n", ("ADR-0003",)),
        ("docs/ADR-0009-queue.md", "# ADR 9: Use a queue\n", ("ADR-0009",)),
        ("a.md", "- UTF-8: text\n- SHA-256: sums\n- X-API-KEY: header\n- READ-ONLY: a mode\n## CVE-2020-1\n", ()),
        ("a.md", "REQ-1 is why.\n\n- [ADR-2](x.md)\n\n```\nREQ-3: example\n```\n", ()),
        ("CHANGELOG.md", "- SHOP-12: fixed\n", ()),
    ],
)
def test_what_declares_an_id(open_repo, document, text, expected):
    assert open_repo({document: text}).status().untested_ids == expected


def test_a_test_cites_an_id_in_a_comment_or_in_its_name(open_repo):
    tests = "def test_inv_auth_renew_is_safe(): ...\n\n\ndef test_rows():\n    '''See ADR-7, not INV-AUTH-RENEWAL.'''\n"
    repo = open_repo(SHOP)
    assert repo.status().untested_ids == ("ADR-0007", "INV-AUTH-RENEW")
    write_files(repo.root, {"tests/test_more.py": tests})
    assert repo.status().ids == {"declared": 3, "tested": 3, "untested": 0}
    assert repo.impact("inv-auth-renew", seconds=0).test_cases == ("tests/test_more.py::test_inv_auth_renew_is_safe",)


def test_a_watching_status_catches_up(open_repo, settings):
    repo = open_repo(SHOP, watch=True)
    eventually(lambda: repo.status().ids == {"declared": 3, "tested": 1, "untested": 2})
    write_files(repo.root, {"docs/more.md": "REQ-1: More.\n"})
    assert eventually(lambda: "REQ-1" in repo.status().untested_ids)


def test_the_impact_of_an_id(open_repo):
    repo = open_repo(SHOP)
    impact = repo.impact("INV-AUTH-EXPIRY", seconds=0)
    assert (impact.target.path, impact.target.location.line) == ("docs/rules.md", 3)
    assert [(row.symbol, row.distance) for row in impact.dependents] == [
        ("Session.is_expired", 1),
        ("check_password", 2),
    ]
    assert impact.test_cases == ("tests/test_session.py::TestSession::test_expires",)
    assert len(repo.impact("INV-AUTH-EXPIRY", depth=1).dependents) == 1
    assert "No test cites ADR-0007" in repo.impact("ADR-7", seconds=0).notice
    with pytest.raises(UnknownTargetError, match=r"No document declares INV-AUTH-EXPIRE\. Nearest: INV-AUTH-EXPIRY"):
        repo.impact("INV-AUTH-EXPIRE")


@pytest.mark.parametrize("target", ["shop/auth/session.py", "Session.is_expired", "shop/auth"])
def test_an_impact_holds_documents_and_single_tests(open_repo, target):
    impact = open_repo(SHOP).impact(target, seconds=0)
    assert ("docs/rules.md", 3) in [(row.path, row.line) for row in impact.documents]
    assert impact.test_cases == ("tests/test_session.py::TestSession::test_expires",)


def test_the_impact_of_a_diff_holds_the_documents_to_update(open_repo, root):
    repo = open_repo(SHOP)
    for command in (["init"], ["add", "."], ["commit", "-m", "start"]):
        git(root, *command)
    write_files(root, {"shop/auth/session.py": SHOP["shop/auth/session.py"].replace("load_row(token)", "None")})
    assert [row.path for row in repo.impact_of_changes("HEAD", seconds=0).documents] == ["docs/guide.md"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "src/sum.ts": "export function sum() {}\n",
                "src/sum.test.ts": "import {sum} from './sum'\n"
                "describe('sum', () => {\n  it('adds', () => {\n    sum()\n  })\n})\n",
            },
            "src/sum.test.ts::sum::adds",
        ),
        (
            {
                "sum.go": "package p\n\nfunc Sum() {}\n",
                "sum_test.go": "package p\n\nfunc TestSum(t *T) {\n\tSum()\n}\n\nfunc helper() {\n\tSum()\n}\n",
                "go.mod": "module example.org/p\n",
            },
            "sum_test.go::TestSum",
        ),
        (
            {
                "src/lib.rs": "pub fn sum() {}\n\n#[cfg(test)]\n"
                "mod tests {\n    #[test]\n    fn adds() {\n        sum();\n    }\n}\n"
            },
            "src/lib.rs::tests::adds",
        ),
        (
            {
                "src/main/java/p/Sum.java": "package p;\npublic class Sum {}\n",
                "src/test/java/p/SumTest.java": "package p;\nclass SumTest {\n"
                "  @Test\n  void adds() { new Sum(); }\n}\n",
            },
            "src/test/java/p/SumTest.java::SumTest::adds",
        ),
    ],
)
def test_tests_bind_in_other_languages(open_repo, files, expected):
    assert open_repo(files).impact(next(iter(files))).test_cases == (expected,)


def test_the_commands_show_ids_and_documents(root):
    write_files(root, SHOP)
    assert "3; 1 with a test, 2 without: ADR-0007, INV-AUTH-RENEW" in run(root, "status").stdout
    assert "see docs/rules.md:3 INV-AUTH-EXPIRY" in run(root, "symbols", "is_expired").stdout
    assert run_json(root, "impact", "ADR-0007")["dependents"][0]["path"] == "shop/store/rows.py"
