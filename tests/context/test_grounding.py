import pytest

from repomap import Hit, Location
from repomap.context.excerpts import Excerpt
from repomap.context.grounding import Grounding

PATHS = "src/auth.py", "app/[id]/my page.tsx", "c.py", "d.py", "e.py"
EXCERPTS = [
    Excerpt(Hit(path, 10, 12, Location(path, 10), "", "", "", 1, "", "", 10), 10, ["open('conf.py')", "", ""])
    for path in PATHS
]


@pytest.mark.parametrize(
    ("written", "shown", "dropped"),
    [
        ("In [1], it is checked.", "In `src/auth.py:10-12`, it is checked.", 0),
        ("See [3, 9] and [0] too", "See `c.py:10-12` and too", 2),
        ("Excerpt 3 and excerpt [4]", "`c.py:10-12` and `d.py:10-12`", 0),
        ("[1] src/auth.py does", "`src/auth.py:10-12` does", 0),
        ("At `auth.py:11`.", "At `src/auth.py:10-12`.", 0),
        ("At auth.py (lines 10 to 12).", "At `src/auth.py:10-12`.", 0),
        ("At app/[id]/my page.tsx:11 too", "At `app/[id]/my page.tsx:10-12` too", 0),
        ("Not src/auth.py:99, nor c.py line 5, nor `lib/made_up.py`, nor ghost.go:3.", "Not, nor, nor, nor.", 4),
        ("[1] [2] [3] [4] [5]", "`src/auth.py:10-12` `app/[id]/my page.tsx:10-12` `c.py:10-12` `d.py:10-12`", 1),
        ("`user.save()` reads conf.py, e.g. items[1]", "`user.save()` reads conf.py, e.g. items[1]", 0),
        ("<think>Maybe [9].</think>\n\nIt is [3].", "It is `c.py:10-12`.", 0),
        ("![a b](http://127.0.0.1/x) <img src=x>", "[a b] img src=x>", 0),
        ("red\x1b[31m\r\x07 text\n\n", "red [31m  text", 0),
        ("It is [3].\n\nQuestion: and then?", "It is `c.py:10-12`.", 0),
    ],
)
def test_an_answer_is_checked_the_same_however_it_is_cut(written, shown, dropped):
    for size in (1, 2, 3, 7, len(written)):
        grounding, streamed = Grounding(EXCERPTS), ""
        for start in range(0, len(written), size):
            streamed += "" if grounding.is_over else grounding.feed(written[start : start + size])
        assert (streamed + grounding.finish(), grounding.text, grounding.dropped) == (shown, shown, dropped), size
