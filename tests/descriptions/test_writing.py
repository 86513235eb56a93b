import re

import pytest

from context.chat_servers import event, reply
from descriptions.rooms import FILE, RESERVE, ROOMS, ROWS, found, stored
from repomap import ChatError, InvalidRequestError, RepoMapError
from support import run, run_json, write_files

MANY = {"steps.py": "".join(f"def step_{number}(x):\n    return x + {number}\n" for number in range(25))}


def titles(messages):
    return re.findall(r"^\[(\d+)\] (.*)", messages[-1]["content"], re.MULTILINE)


def diligent(messages):
    for number, title in titles(messages):
        yield from (f"[{number}] ", f"serves guests with {title}", "\n")


def test_bad_rows_are_named_with_status_1_and_the_rest_are_kept(root, tmp_path):
    write_files(root, ROOMS | {".env": "KEY=1\n"})
    bad = {
        "hotel/bookings.py:2\tbooks": "Nearest: hotel/booking.py",
        "hotel/booking.py:70\tbooks": "has no line 70",
        "hotel/booking.py:2 books a room": "found one column",
        "hotel/booking.py:2\tbooks\ta room": "found 3 columns",
        "hotel/booking.py:2\t...": "no words",
        "hotel/booking.py:2\t" + "long " * 100: "the limit is 400",
        "../rows.tsv:1\tbooks": "outside the workspace",
        ".env:1\tholds the key": "is skipped (secret)",
    }
    write_files(tmp_path, {"rows.tsv": "\n".join([*bad, "", ROWS])})
    done = run(root, "describe", "--from", "../rows.tsv")
    assert (done.returncode, len(stored(root))) == (1, 3)
    for number, (line, problem) in enumerate(zip(done.stderr.splitlines(), bad.values(), strict=True), 1):
        assert line.startswith(f"../rows.tsv:{number}: ")
        assert problem in line
    assert done.stdout.startswith("Wrote 3 sentences. Left out 8 bad rows.")
    missing = run(root, "describe", "--from", "none.tsv")
    assert (missing.returncode, "Cannot read none.tsv: No such file" in missing.stderr) == (2, True)


def test_rows_are_read_as_people_and_spreadsheets_write_them(open_repo, root):
    repo = open_repo(ROOMS)
    for row in (
        '\ufeff".\\hotel\\booking.py:3"\t"says ""no"" twice"\t\r\n',
        f'# A comment\n {root}/hotel/booking.py:3:9:\t\t\x1b[32msays "no"\0\x1b\u202e twice ',
        'hotel/booking.py:2-6\tsays "no" twice',
    ):
        assert not repo.describe(rows=row).bad_rows
        assert stored(root) == [("hotel/booking.py", "reserve_room", 'says "no" twice')]


def test_check_lists_what_is_stale_or_gone_and_writes_nothing(described, root):
    assert run(root, "describe", "--check").returncode == 0
    write_files(root, {"hotel/booking.py": RESERVE.replace("book(", "hold("), "hotel/billing/cards.py": "x = 1\n"})
    before = (root / FILE).read_bytes()
    done = run(root, "describe", "--check")
    assert (done.returncode, (root / FILE).read_bytes()) == (1, before)
    assert done.stdout.splitlines()[:2] == [
        "hotel/booking.py:2: reserve_room: stale | stops two people from taking the same room",
        "hotel/billing/cards.py: Card.check_expiry: gone | warns before a saved card runs out",
    ]


def test_the_command_says_what_it_sends_and_where_and_masks_credentials(chat, root):
    write_files(root, {"hotel/booking.py": RESERVE + '        connect(password="q8Zt3kLw9")\n'})
    plan = run_json(root, "describe", "--dry-run")["plan"]
    assert (plan["destination"], plan["isLocal"], chat.requests) == (f"small at {chat.url}", True, [])
    assert not (root / FILE).exists()

    chat.script = reply("Here you are:\n\n**1.** holds a room for", " one guest\n[2] runs a hotel\n[9] is made up")
    done = run(root, "describe")
    assert (done.returncode, done.stderr) == (0, plan["summary"] + "\n")
    assert f"{plan['characters']} characters of code" in done.stderr
    (request,) = chat.requests
    assert 'connect(password="*********")' in request["messages"][-1]["content"]
    assert stored(root) == [
        ("./", "", "runs a hotel"),
        ("hotel/booking.py", "reserve_room", "holds a room for one guest"),
    ]
    assert "Nothing lacks a description" in run(root, "describe").stderr
    assert len(chat.requests) == 1


def test_a_reply_that_breaks_off_keeps_its_whole_lines(chat, root):
    write_files(root, MANY)
    chat.script = [event("[1] takes a step\n[3] takes ha")]
    done = run(root, "describe")
    assert (done.returncode, "broke off" in done.stderr, len(chat.requests)) == (2, True, 1)
    assert [row[2] for row in stored(root)] == ["takes a step"]


def test_stale_code_comes_first_then_behaviour_and_never_tests(described, root):
    described.describe(rows="hotel/billing/invoices.py:1\tadds up")
    write_files(
        root,
        {
            "hotel/billing/invoices.py": "def total(lines):\n    return 0\n",
            "hotel/desk.py": "def key_of(room):\n    return room.key\n" + RESERVE.replace("reserve_room", "check_in"),
            "tests/test_desk.py": RESERVE.replace("reserve_room", "test_check_in"),
        },
    )
    order = [each.symbol for each in described.undescribed().excerpts if each.symbol]
    assert order == ["total", "check_in", "key_of", "Card.__repr__"]
    assert [each.symbol for each in described.undescribed(path="hotel/desk.py").excerpts] == ["check_in", "key_of"]


def test_a_run_keeps_to_its_limit_and_the_next_goes_on_where_it_failed(open_repo, root):
    repo, asked, progress = open_repo(MANY), [], []

    def failing_once(messages):
        asked.append(titles(messages))
        if len(asked) == 2:
            raise ChatError("The model is busy.")
        yield from diligent(messages)

    first = repo.describe(chat=failing_once, limit=20, on_written=lambda *counts: progress.append(counts))
    assert (first.written, first.failure, first.plan.left, progress) == (
        10,
        "The model is busy.",
        6,
        [(0, 20), (10, 20)],
    )
    second = repo.describe(chat=failing_once)
    assert (second.written, second.sentences, asked[2]) == (16, 26, asked[1])


def test_a_model_that_writes_no_sentences_is_not_sent_everything(open_repo, root):
    repo, asked = open_repo(MANY | {"more.py": MANY["steps.py"]}), []

    def parrot(messages):
        asked.append(messages)
        yield from (f"[{int(number) + 1}] {title}\n" for number, title in titles(messages))

    result = repo.describe(chat=parrot)
    assert (len(asked), result.plan.requests, "no numbered sentences" in result.failure) == (3, 6, True)
    assert not (root / FILE).exists()


def test_code_that_changes_while_the_model_writes_is_stale_and_buffers_are_not_sent(open_repo, root):
    repo = open_repo({"booking.py": RESERVE})
    repo.set_buffer("booking.py", RESERVE.replace("lock_row", "unsaved_lock"))

    def slow(messages):
        assert "unsaved_lock" not in messages[-1]["content"]
        write_files(root, {"booking.py": RESERVE.replace("book(", "hold(")})
        yield from diligent(messages)

    assert [each.symbol for each in repo.describe(chat=slow).stale] == ["reserve_room"]


def test_each_part_of_a_long_definition_gets_a_sentence(open_repo):
    repo = open_repo({"night.py": "def audit():\n" + "".join(f"    step_{number}()\n" for number in range(89))})
    excerpts = [each for each in repo.undescribed().excerpts if each.symbol]
    assert [each.place for each in excerpts] == ["night.py:1", "night.py:31", "night.py:61"]
    repo.describe(rows="\n".join(f"{each.place}\t{each.text.split()[0]} is done" for each in excerpts))
    assert found(repo, "step_59") == ("night.py", 61, False)


def test_refusals_name_their_cause(open_repo):
    repo = open_repo(ROOMS)
    with pytest.raises(RepoMapError, match="No chat model is set"):
        repo.describe()
    with pytest.raises(RepoMapError, match="No indexed file matches motel"):
        repo.undescribed(path="motel")
    for arguments in ({"rows": ROWS, "check": True}, {"rows": 5}, {"limit": 0}, {"check": True, "limit": 3}):
        with pytest.raises(InvalidRequestError, match=f"`{list(arguments)[-1]}`"):
            repo.describe(**arguments)
