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
        ("main.py", SOURCE.encode().replace("café".encode(), b"caf\xe9")),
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
