"""A trace keeps its frames, in their order, however it was wrapped on the way."""

import csv
import html
import io
import json

import pytest

from repomap.search.paste import read_paste
from repomap.search.unwrapping import unwrapped

TRACES = {
    "Python": 'Traceback (most recent call last):\n  File "/srv/main.py", line 5, in <module>\n    pay("a\\n")\n'
    '  File "/srv/cart.py", line 7, in pay\n    return 1 / n\nZeroDivisionError: division by zero',
    "Windows": 'Traceback (most recent call last):\n  File "C:\\new\\tools\\main.py", line 5, in run\n'
    '  File "C:\\new\\tools\\notes.py", line 7, in pay\nKeyError: 1',
    "Node": "TypeError: no\n    at pay (/srv/cart.js:7:3)\n    at Object.<anonymous> (/srv/main.js:5:1)",
    "Node on Windows": "TypeError: no\n    at pay (C:\\new\\notes.js:7:3)\n    at run (C:\\new\\tasks.js:5:1)",
    "Java": 'java.lang.Error: "no"\n\tat a.b.Cart.<init>(Cart.java:7)\n\tat a.b.Main.run(Main.java:5)',
    "Go": "panic: no\n\nmain.pay(0x1, 0x2)\n\t/srv/cart.go:7 +0x1d\nmain.main()\n\t/srv/main.go:5",
    "Ruby": "/srv/cart.rb:7:in 'pay': no (RuntimeError)\n/srv/main.rb:5:in 'run'",
    ".NET": "System.Exception: no\n   at A.Cart.Pay(Int32 a, Int32 b) in C:\\new\\Cart.cs:line 7\n"
    "   at A.Main.Run() in C:\\new\\Main.cs:line 5",
    "PHP": "PHP Fatal error: no in /srv/Cart.php:7\n#0 /srv/main.php(5): App\\news\\Cart->pay()\n#1 {main}",
}
STARTED = json.dumps({"level": "info", "time": "2026-01-02 03:04:05", "msg": "has started"})


def record(trace, **options):
    return json.dumps({"level": "error", "msg": "it failed", "error": {"stack": trace}}, **options)


def docker(text):
    return "\n".join(json.dumps({"log": f"{line}\n", "stream": "stderr"}) for line in text.split("\n"))


def table(cells, **options):
    output = io.StringIO()
    csv.writer(output, **options).writerows([["level", "message", "host"], *(["ERROR", cell, "a"] for cell in cells)])
    return output.getvalue()


WRAPPERS = {
    "among log lines": lambda trace: f"{STARTED}\nweb-1 | {record(trace)}\n{STARTED}",
    "pretty": lambda trace: f"It fails:\n```json\n{record(trace, indent=2)}\n```",
    "Docker": docker,
    "a record in Docker": lambda trace: docker(f"{STARTED}\n{record(trace)}"),
    "array": lambda trace: json.dumps(trace.split("\n")),
    "pretty array": lambda trace: record(trace.split("\n"), indent=2),
    "string": json.dumps,
    "twice": lambda trace: json.dumps(record(trace)),
    "three times": lambda trace: record(json.dumps(json.dumps(trace))),
    "cut off": lambda trace: f"{STARTED}\n{record(trace)[:-3]}",
    "logfmt": lambda trace: f"level=info msg=up\nlevel=error stack={json.dumps(trace)} pid=1",
    "repr": lambda trace: repr({"stack": trace}),
    "syslog": lambda trace: "Jan 2 03:04:05 a app: " + trace.replace("\n", "#012").replace("\t", "#011"),
    "entities": html.escape,
    "entities twice": lambda trace: html.escape(html.escape(trace)),
    "page": lambda trace: "<p>" + html.escape(trace).replace("\n", "<br/>").replace(" ", "&nbsp;") + "</p>",
    "page in JSON": lambda trace: record(f"<pre>{html.escape(trace)}</pre>"),
    "CSV": lambda trace: table([trace]),
    "CSV with semicolons": lambda trace: table([trace], delimiter=";", quoting=csv.QUOTE_ALL),
    "a record in CSV": lambda trace: table([STARTED, record(trace)]),
    "smart quotes": lambda trace: trace.replace(' "', " “").replace('",', "”,").replace(" '", " ‘"),
    "open comment": lambda trace: f"body was <html><!-- cut\n{trace}",
    "comment closed by chance": lambda trace: f"<!-- cut\n{trace}\n ---> inner",
    "colours in JSON": lambda trace: record(trace.replace("/srv", "\x1b[1m/srv").replace("7", "\x1b[35m7\x1b[0m")),
    "spelt colours": lambda trace: trace.replace("7", "\\033[35m7\\x1b[0m").replace(":5", ":^[[1m5"),
}


def places(text):
    return [(frame.path, frame.line, frame.function) for frame in read_paste(text).frames]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("runtime", TRACES)
def test_a_wrapped_trace_has_the_frames_of_the_plain_one(runtime, wrapper):
    expected = places(TRACES[runtime])
    assert [line for _, line, _ in expected] == [7, 5]
    assert places(WRAPPERS[wrapper](TRACES[runtime])) == expected


@pytest.mark.parametrize("runtime", TRACES)
def test_a_table_with_a_row_for_each_line_keeps_the_places(runtime):
    found = places(table(TRACES[runtime].split("\n")))
    assert [each[:2] for each in found] == [each[:2] for each in places(TRACES[runtime])]


@pytest.mark.parametrize(
    "text",
    [
        *TRACES.values(),
        'File "C:\\new\\tools\\notes.py", line 7, in pay',
        "src\\new\\notes.cs(7,3): error CS1002: ; expected",
        'With {"title": "a b"} the page shows <b>a&amp;b</b>\n"and ""this"" too"',
    ],
)
def test_a_text_that_wraps_no_trace_stays_as_it_is(text):
    assert unwrapped(text) == text


@pytest.mark.parametrize(
    "frames",
    [
        [{"filename": "main.py", "lineno": 5, "function": "run"}, {"filename": "a.py", "lineno": 7, "function": "pay"}],
        [{"file": "a.php", "line": 7}, {"file": "main.php", "line": 5}],
    ],
)
def test_frames_may_be_objects(frames):
    assert [line for _, line, _ in places(json.dumps({"frames": frames}, indent=1))] == [7, 5]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(TRACES["Node"]),
        "".join(f"/srv/node_modules/lib{at}/cart.js:{at}: old\n" for at in range(1, 900)) + TRACES["Node"],
        "".join(f"/srv/main.js:{at}:1: warning: old\n" for at in range(1, 900)) + TRACES["Node"],
        "INFO up\n" + TRACES["Node"].replace("\n", " " + "at wrap (/lib/wrap.js:1:1) " * 90) + "\nINFO down",
    ],
    ids=["one string", "after libraries", "after warnings", "joined in a log"],
)
def test_the_innermost_frame_comes_first(by_words, text):
    repo = by_words({"cart.js": "//\n" * 5 + "function pay() {\n  no();\n}\n", "main.js": "pay();\n" * 900})
    hit = repo.where(text).hits[0]
    assert (hit.path, hit.location.line) == ("cart.js", 7)


@pytest.mark.parametrize("before", [700, 995])
def test_a_frame_far_into_a_long_line_is_found(before):
    assert places("a " * before + "/srv/shop/cart.py:7 and more") == [("/srv/shop/cart.py", 7, ())]
