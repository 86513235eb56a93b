"""Traces, log lines, messages from the screen and whole reports, by words alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repomap import InvalidRequestError
from repomap.base.limits import MAX_QUESTION_CHARS
from repomap.search.paste import read_paste

LIBRARY = {
    "src/lending/loans.py": """
        def renew(loan):
            check(loan)
            return due_date(loan)


        def due_date(loan):
            days = loan.days
            return loan.start + days


        def check(loan):
            if loan.renewals > 2:
                raise LoanError(f"loan {loan.id} was renewed {loan.renewals} times already")
    """,
    "src/lending/fines.py": """
        def due_date(fine):
            return fine.issued + 14


        def waive(fine):
            log.info("waived fine of %.2f for member %s", fine.amount, fine.member)
    """,
    "src/lending/base.py": "def handle(request):\n    return request\n",
    "web/shelf.ts": "import x from 'x'\n\nexport function sortBooks(books) {\n  return books.sort()\n}\n",
    "app/Shelf.java": "package org.books;\n\nclass Shelf {\n  Book get(int at) {\n    return all[at];\n  }\n}\n",
    "app/Desk.cs": "namespace Books;\n\nclass Desk {\n  async Task LendAsync() {\n    await Stamp();\n  }\n}\n",
    "Dockerfile": "# docker, reverse proxy, browser, operating system, version, environment\nFROM python\n",
}


def places(answer):
    return [f"{hit.path.rpartition('/')[2]}:{hit.location.line}" for hit in answer.hits]


def traceback(*frames, error="TypeError: unsupported operand"):
    lines = [f'  File "{path}", line {n}, in {name}' + (code and f"\n    {code}") for path, n, name, code in frames]
    return "\n".join(["Traceback (most recent call last):", *lines, error])


INSTALLED = "/opt/venv/lib/python3.12/site-packages"
TRACES = {
    "innermost first, less libraries": (
        traceback(
            (f"{INSTALLED}/django/core/base.py", 2, "handle", "return inner(request)"),
            (f"{INSTALLED}/lending/loans.py", 3, "renew", "return due_date(loan)"),
            (f"{INSTALLED}/lending/loans.py", 8, "due_date", "return loan.start + days"),
            (f"{INSTALLED}/arrow/fines.py", 2, "__add__", "raise TypeError"),
        ),
        ["loans.py:8", "loans.py:3"],
    ),
    "moved, by its source": (traceback(("/a/lending/loans.py", 2, "due_date", "days = loan.days")), ["loans.py:7"]),
    "edited, by its source": (traceback(("/a/lending/loans.py", 2, "due_date", "days = loan.span")), ["loans.py:7"]),
    "moved, by the call": (
        traceback(("/a/lending/loans.py", 50, "renew", ""), ("/a/lending/loans.py", 70, "due_date", "")),
        ["loans.py:6", "loans.py:3"],
    ),
    "moved, by its message": (
        traceback(("/a/lending/loans.py", 90, "check", ""), error="LoanError: loan 7 was renewed 3 times already"),
        ["loans.py:13"],
    ),
    "moved to another file": (traceback(("/a/old.py", 9, "due_date", "return fine.issued + 14")), ["fines.py:2"]),
    "inside a container's log": (
        "".join(
            f"web-1  | {line}\n" for line in traceback(("/a/loans.py", 1, "check", "if loan.renewals > 2:")).split("\n")
        ),
        ["loans.py:12"],
    ),
    "inside a JSON log": (
        r'{"error": "Traceback (most recent call last):\n  File \"/a/loans.py\", line 1, in due_date\n'
        r'    days = loan.days\nAttributeError: days"}',
        ["loans.py:7"],
    ),
    "quoted in a mail": ('>   File "/a/loans.py", line 1, in due_date\n>     days = loan.days', ["loans.py:7"]),
    "without indentation": ('File "/a/loans.py", line 1, in due_date\ndays = loan.days\nKeyError: 1', ["loans.py:7"]),
    "on one line": (
        'File "/a/loans.py", line 3, in renew return due_date(loan) File "/a/loans.py", line 8, in due_date',
        ["loans.py:8", "loans.py:3"],
    ),
    "in a box": (
        "│ /a/loans.py:3 in renew     │\n│ /a/loans.py:70 in due_date │\n│ ❱ 70 │ days = loan.days     │",
        ["loans.py:7", "loans.py:3"],
    ),
    "in colour": ("\x1b[1msrc/lending/fines.py\x1b[0m:6:5: F821 undefined name", ["fines.py:6"]),
    "compiled from it": ("Error\n    at sortBooks (/srv/dist/shelf.js:88:2)", ["shelf.ts:3"]),
    "by its package": (
        "\tat java.util.Shelf.get(Shelf.java:2)\n\tat org.books.Shelf.get(Shelf.java:5)",
        ["Shelf.java:5"],
    ),
    "with no file": ("System.Exception: no\n   at Books.Desk.<LendAsync>d__1.MoveNext()", ["Desk.cs:4"]),
    "a place": ("lending/fines.py:2", ["fines.py:2"]),
    "a blank line": ("lending/fines.py:4", ["fines.py:4"]),
    "a link to a file": ("https://github.com/o/r/blob/main/src/lending/loans.py", ["loans.py:1"]),
    "a link": ("https://gitlab.com/o/r/-/blob/v1.2/src/lending/loans.py#L12", ["loans.py:12"]),
}


@pytest.mark.parametrize(("text", "expected"), TRACES.values(), ids=TRACES)
def test_a_trace_leads_to_its_frames(by_words, text, expected):
    answer = by_words(LIBRARY).where(text)
    assert answer.found
    assert places(answer)[: len(expected)] == expected
    assert all(hit.start_line <= hit.location.line <= hit.end_line for hit in answer.hits)
    assert not any("frame" in hit.why for hit in answer.hits[len(expected) :])


def test_a_trace_of_libraries_alone_is_answered_by_its_words(by_words):
    answer = by_words(LIBRARY).where(traceback((f"{INSTALLED}/a/b.py", 1, "f", ""), error="KeyError: 'amount'"))
    assert (answer.found, answer.hits[0].symbol) == (True, "waive")
    assert "No file that the text names is in the index." in answer.notice


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'raise E("shelf %(name)s holds %(n)d books too many" % values)'),
        ("a.py", 'raise E("shelf {!r} holds {n:>3} "\n        "books too many".format(name, n=n))'),
        ("a.js", "throw new E(`shelf ${shelf.name} holds ${count(shelf)} books too many`)"),
        ("A.java", 'class A { void f() { fail("shelf " + shelf.getName() + " holds " + n + " books too many"); } }'),
        ("a.go", 'var e = fmt.Errorf("shelf %q holds %d books too many: %w", name, n, err)'),
        ("a.rs", 'fn f<\'a>() { bail!("shelf {name:?} holds {} books too many", n) }'),
        ("a.rb", 'raise "shelf #{name} holds #{n} books too many"'),
        ("a.php", "<?php fail('shelf ' . $name . ' holds ' . $n . ' books too many');"),
        ("A.cs", 'class A { void F() => log.Warn("Shelf {Name} holds {Count} books too many", name, n); }'),
        ("a.kt", 'val m = "shelf $name holds ${all.size} books too many"'),
        ("a.swift", 'let m = "shelf \\(name) holds \\(all.count) books too many"'),
        ("a.cpp", 'void f() { std::cerr << "shelf " << name << " holds " << n << " books too many\\n"; }'),
        ("a.lua", 'error("shelf " .. name .. " holds " .. n .. " books too many")'),
        ("a.sh", 'echo "shelf $1 holds $(count) books too many"'),
    ],
)
def test_a_message_with_its_values_leads_to_the_format_string(by_words, name, code):
    decoy = 'def shelf_holds_too_many_books(shelf):\n    """A shelf holds many books."""\n    fail("books too many")\n'
    repo = by_words({name: f"\n\n{code}\n".replace("\n\n<?php", "<?php\n\n"), "shelf.py": decoy})
    message = "shelf 'North wing' holds 12 books too many"
    for text in (message, f'"{message}"', f"2031-01-02 10:11:12,345 WARN [pool-2] books.Shelf - {message}"):
        answer = repo.where(text)
        hit = answer.hits[0]
        assert (answer.found, hit.path, hit.why.partition(" · ")[0]) == (True, name, "writes this message")
        assert "holds" in hit.location.line_text


@pytest.mark.parametrize(
    ("catalogue", "content", "line", "use", "seen"),
    [
        ("locales/fr.json", '{\n "loan": {\n  "late": "En retard de {{n}} jours"\n }\n}', 3, "t('loan.late')", None),
        ("config/locales/fr.yml", "fr:\n  loan:\n    late: En retard de %{n} jours", 3, "t('.late')", None),
        ("fr/app.po", 'msgid "%d days late"\nmsgstr "En retard de %d jours"', 2, "_('%d days late')", None),
        ("res/strings.xml", '<r>\n<string name="late">En retard de %1$d jours</string></r>', 2, "R.string.late", None),
        ("i18n/m_fr.properties", "late=D\\u00e9j\\u00e0 rendu", 1, 'get("late")', "Déjà rendu"),
        ("locales/ja.json", '{\n"late": "{n}日遅れています"\n}', 2, 't("late")', "3日遅れています"),
    ],
)
def test_a_translation_leads_to_its_line_and_to_its_use(by_words, catalogue, content, line, use, seen):
    repo = by_words({catalogue: content, "view.py": f"def show(late):\n    late += 1\n    return {use}\n"})
    answer = repo.where(seen or "En retard de 3 jours")
    assert answer.found
    assert [(hit.path, hit.location.line) for hit in answer.hits[:2]] == [(catalogue, line), ("view.py", 3)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("page.html", "<main>\n  <p>You have no books\n  on loan right now.</p>\n</main>"),
        ("Page.tsx", "const Page = () =>\n  <p>You have no books on loan right now.</p>"),
        ("page.py", "def page():\n    say('You have no books on loan right now. ' 'Borrow one at the desk!')"),
    ],
)
def test_text_from_a_template_or_a_part_of_a_message_leads_to_its_line(by_words, name, code):
    hit = by_words(LIBRARY | {name: code}).where("You have no books on loan right now.").hits[0]
    assert (hit.path, hit.location.line, hit.why) == (name, 2, "shows this text")


def test_a_question_that_equals_a_label_is_about_the_code(by_words):
    files = {"locales/en.json": '{\n"a": "Renew loan"\n}', "loans.py": "def renew_loan():\n    pass\n"}
    assert by_words(files).where("renew loan").hits[0].path == "loans.py"


def test_a_message_in_an_unsaved_buffer_is_found(by_words):
    repo = by_words(LIBRARY)
    repo.set_buffer("src/lending/fines.py", '\n\nlog.info("forgave %s for a lost book", member)\n')
    assert places(repo.where("INFO forgave Ada for a lost book"))[0] == "fines.py:3"
    assert repo.where("INFO waived fine of 1.50 for member Ada").hits[0].why != "writes this message"


REPORT = """Waiving a fine twice is possible
<!-- Please describe your docker environment -->
### Checklist
- [x] I have searched for the reverse proxy issues
### Environment
Docker 27.1.0
Browser: Firefox
### What happened?
When I press the button "Forgive now" on path:admin it is logged twice, and `refund_all` should not be needed for this.
Seen at 2031-01-02T10:11:12Z in 9f1c2e7ab3, see https://example.com/docker/browser/12
"""


def test_a_report_is_read_without_its_boilerplate():
    paste = read_paste(REPORT)
    assert paste.title == "Waiving a fine twice is possible"
    assert [" ".join(line.split()) for line in paste.body.split("\n")[2:]] == ["Seen at in , see"]


def test_in_a_report_quotes_filters_and_unknown_names_are_plain_text(by_words):
    answer = by_words(LIBRARY).where(REPORT)
    assert (answer.found, answer.hits[0].symbol) == (True, "waive")


def test_a_whole_quotation_lists_only_lines_that_hold_it(by_words):
    repo = by_words(LIBRARY)
    assert sorted(places(repo.where('"due_date(loan)"'))) == ["loans.py:3", "loans.py:6"]
    answer = repo.where('"loan is due"')
    assert (answer.found, answer.hits) == (False, ())


def test_any_mixture_of_pieces_is_answered_with_lines_that_exist(by_words):
    repo = by_words(LIBRARY | {"empty.py": ""})
    pieces = [line for text, _ in TRACES.values() for line in text.split("\n")] + REPORT.split("\n")
    pieces += ["empty.py:1", "loans.py:0", "```", '"', "\n", "\n    ", "loan 1 was renewed", "times already", "\r"]

    @settings(derandomize=True, deadline=None, max_examples=150, database=None)
    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=8), st.lists(st.text(max_size=5)))
    def check(chosen, hints):
        for hit in repo.where("".join(chosen), hints=hints[:3]).hits:
            lines = (repo.root / hit.path).read_text().split("\n")
            assert 1 <= hit.start_line <= hit.location.line <= hit.end_line <= len(lines)
            assert hit.location.line_text == lines[hit.location.line - 1]

    check()


@pytest.mark.parametrize("filler", ["a", "a ", "a.", "a/", "(", "at a.b(", '"', "1:", "x.py:1\n", "<!--", "[a", "\n"])
def test_the_longest_text_is_answered_and_a_longer_one_refused(by_words, filler):
    repo, last = by_words(LIBRARY), "\n-->\nlending/fines.py:2"
    text = (filler * MAX_QUESTION_CHARS)[: MAX_QUESTION_CHARS - len(last)] + last
    assert places(repo.where(text))[0] == "fines.py:2"
    with pytest.raises(InvalidRequestError, match="the limit is 200,000"):
        repo.where(f"{text}!")
