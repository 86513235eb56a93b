import subprocess
import sys

import pytest

from repomap.languages import catalog, detect, parser_fingerprint


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("src/MAIN.PY", "", "python"),
        ("a.d.ts", "", "typescript"),
        ("app_de.ts", '<?xml version="1.0"?>', None),
        ("Rakefile", "", "ruby"),
        ("home/.bashrc", "", "bash"),
        ("bin/tool", "#!/usr/bin/env -S PYTHONUTF8=1 python3.12 -u\n", "python"),
        ("bin/tool", "#! /bin/sh\n", "bash"),
        ("bin/tool", "#!/usr/bin/perl\n", None),
        ("go", "", None),
        ("a.h", "#include <stdio.h>\n/* a class of\n * errors */\nint f(void);", "c"),
        ("a.h", "namespace shop {\n}", "cpp"),
        ("docs/signing.txt", "=======\nSigning\n=======\n\n.. module:: signing\n", "rst"),
        ("requirements.txt", "flask==3\n", None),
    ],
)
def test_a_language_is_told_by_name_or_text(path, text, language):
    assert detect(path, text) == language


def test_the_fingerprint_follows_the_grammars_and_the_parser_version(tmp_path, monkeypatch):
    first = parser_fingerprint()
    assert parser_fingerprint() == first
    (tmp_path / "tree_sitter_go-99.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    second = parser_fingerprint()
    monkeypatch.setattr(catalog, "PARSER_VERSION", catalog.PARSER_VERSION + 1)
    assert len({first, second, parser_fingerprint()}) == 3


def test_a_grammar_is_loaded_only_when_it_is_used():
    script = """
import sys
from repomap.languages import parse, parser_fingerprint
loaded = lambda: print([name for name in sys.modules if name.startswith("tree_sitter") and "." not in name])
parser_fingerprint(), loaded()
parse("go", "package a"), loaded()
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == ["[]", "['tree_sitter', 'tree_sitter_go']"]
