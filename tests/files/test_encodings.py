import pytest

SOURCE = '# café\n\n\ndef déjà(x):\n    """Voilà."""\n    return x\n\n\nclass Über:\n    def run(self): ...\n'
SHEBANG = SOURCE.replace("# café", "#!/usr/bin/env python3")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("main.py", SOURCE.encode()),
        ("main.py", SOURCE.encode("latin-1")),
        ("main.py", SOURCE.encode("utf-8-sig")),
        ("main.py", SOURCE.encode("utf-16")),
        ("main.py", b"\xfe\xff" + SOURCE.encode("utf-16-be")),
        ("main.py", SOURCE.encode("utf-16-le")),
        ("main.py", SOURCE.encode("utf-32")),
        ("main.py", SOURCE.replace("\n", "\r\n").encode()),
        ("main.py", SOURCE.replace("\n", "\r").encode()),
        ("main.py", SOURCE.rstrip().encode()),
        ("main.py", SOURCE.replace("café", "a\fb\u2028c\x85d").encode()),
        ("MAIN.PY", SOURCE.encode()),
        ("main", SHEBANG.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_symbols_however_the_file_was_saved(open_repo, name, content):
    hits = sorted(open_repo({name: content}).symbols(), key=lambda hit: hit.start_line)
    assert [(hit.qualified_name, hit.start_line, hit.end_line, hit.location.column) for hit in hits] == [
        ("déjà", 4, 6, 4),
        ("Über", 9, 10, 6),
        ("Über.run", 10, 10, 8),
    ]


@pytest.mark.parametrize(
    ("name", "doc", "saved_as", "read_as"),
    [
        ("表示", "注文の一覧を画面に表示する。", "shift_jis", "cp932"),
        ("显示", "在屏幕上显示订单列表。", "gbk", "gb18030"),
        ("показать", "Показывает список заказов.", "cp1251", "cp1251"),
    ],
)
def test_a_legacy_encoding_is_read_and_named_until_the_file_is_converted(open_repo, name, doc, saved_as, read_as):
    source = f'def {name}(x):\n    """{doc}"""\n'
    repo = open_repo({"a.py": source.encode(saved_as)})
    assert [hit.name for hit in repo.symbols()] == [name]
    assert repo.status().warnings == {"a.py": f"not UTF-8; read as {read_as}"}
    assert open_repo({"a.py": source}).status().warnings == {}


def test_a_backslash_in_shift_jis_stays_a_backslash(open_repo):
    source = 'def show(end="\\n"):\n    """注文の一覧を画面に表示する。"""\n'
    (hit,) = open_repo({"a.py": source.encode("shift_jis")}).symbols()
    assert hit.signature == 'def show(end="\\n")'


def test_a_file_of_mixed_encodings_is_named(open_repo):
    repo = open_repo({"a.py": SOURCE.encode().replace("café".encode(), b"caf\xe9")})
    assert repo.status().warnings["a.py"].startswith("not UTF-8")


@pytest.mark.parametrize("start", ["BM = 1", "MZ = 1", 'RED = "\x1b[31m"', 'DOTS = "⠋⠙⠹⠸"', "# coding: latin-1"])
def test_utf8_is_not_taken_for_anything_else(open_repo, start):
    repo = open_repo({"a.py": f"{start}\ndef né(): ...\n", "b.py": f"{start}\ndef plain(): ...\n"})
    assert ({"né", "plain"} <= {hit.name for hit in repo.symbols()}, repo.status().warnings) == (True, {})
