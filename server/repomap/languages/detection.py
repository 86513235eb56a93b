"""Tell a file's language from its name and, where that is not enough, its text."""

import re

from repomap.languages.catalog import CATALOG

_BY_EXTENSION = {word: name for name, entry in CATALOG.items() for word in entry.extensions.split()}
_BY_FILE_NAME = {word: name for name, entry in CATALOG.items() for word in entry.file_names.split()}
_BY_INTERPRETER = {word: name for name, entry in CATALOG.items() for word in entry.interpreters.split()}

_SAMPLE_CHARS = 50_000
_CPP_ONLY = re.compile(
    r"^[ \t]*(?:template[ \t]*<|namespace[ \t]+[\w:]*\s*\{|using[ \t]+namespace\b|(?:public|private|protected):"
    r"|class[ \t]+\w[\w \t]{0,99}(?:[{;]|:[ \t]*\w|\n\{)|#[ \t]*include[ \t]*(?:<[a-z_]+>|\S+\.hpp)"
    r"|enum[ \t]+(?:class|struct)\b|struct[ \t]+\w+[ \t]*(?:final\b|:)|using[ \t]+\w+[ \t]*=|(?:virtual|explicit)[ \t]"
    r"|\w[^\n/\"]{0,120}?(?:\bstd::|\)[ \t]*(?:const|noexcept|override)[ \t]*[;{]))",
    re.MULTILINE,
)
_LOADS_MODULE = re.compile(r"""<script\b(?=[^<>]{0,300}type=["']module)[^<>]{0,300}\ssrc=["'](?!\w+:|//|\{|<)""")
_RST_TITLE = re.compile(r"\S\n(?:={3,}|-{3,}|~{3,}|\*{3,}|#{3,})\n")
_RST_MARKUP = re.compile(r"^\.\. (?:[\w:-]+::|_[\w -]+:)|:(?:ref|doc|class|func|mod|meth):`|``\w", re.MULTILINE)


def detect(path: str, text: str) -> str | None:
    """Return the name of the file's language, or None if it is none of LANGUAGES."""
    name = path.rpartition("/")[2].lower()
    stem, _, extension = name.rpartition(".")
    if not stem:
        extension = ""
    if extension == "h" and _CPP_ONLY.search(text, 0, _SAMPLE_CHARS):
        return "cpp"
    if extension in ("html", "htm"):
        return "html" if _LOADS_MODULE.search(text) else None
    if extension == "ts" and text.startswith("<?xml"):  # a Qt translation
        return None
    if extension == "txt":
        return "rst" if _RST_TITLE.search(text, 0, 2_000) and _RST_MARKUP.search(text, 0, _SAMPLE_CHARS) else None
    return _BY_EXTENSION.get(extension) or _BY_FILE_NAME.get(name) or _by_shebang(text)


def _by_shebang(text: str) -> str | None:
    if not text.startswith("#!"):
        return None
    for word in text[2:200].partition("\n")[0].split():
        program = word.rpartition("/")[2]
        if program != "env" and not word.startswith("-") and "=" not in word:
            return _BY_INTERPRETER.get(program.rstrip("0123456789."))
    return None
