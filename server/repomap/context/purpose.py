"""What a file or a folder is for, in the words of its description or its own documentation."""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator

from repomap.context.wording import clipped, first_sentence
from repomap.descriptions.nearest import folder_descriptions
from repomap.descriptions.rows import TOP_FOLDER
from repomap.index.snapshot import Snapshot
from repomap.index.terms import fold
from repomap.languages.rules import rules_of
from repomap.languages.visibility import is_local
from repomap.languages.workspace import folder_of, join, name_of

_CHARS = 160
_README = re.compile(r"(readme|index)\.\w+", re.IGNORECASE)
_FRONT_FILES = re.compile(r"(__init__|doc|package-info|package|mod|lib|init|index)\.\w+")
_MANIFESTS = ("package.json", "composer.json", "pyproject.toml", "Cargo.toml")
_SOURCE_FOLDERS = ("src", "lib")
_DECORATION = re.compile(r"^> |(?::\w+)+:`[~!.]*|\[(?=`)|(?<=`)\](?:\([^()]*\))?|`")
_INERT = str.maketrans("<>[]`", "‹›()'")  # a purpose goes into Markdown, where it must make no tag, link or image
_NO_PURPOSE = re.compile(
    r"(todo|fixme|please|see|note|hack|warning|this (document|page|guide))\b|[^ ]*( [^ ]*)?$|https?:|.*:$|[-*>] |\d+\.",
    re.IGNORECASE,
)


def purpose_of(snapshot: Snapshot, path: str) -> str:
    """Return one sentence on what a file or folder is for, or "". The top folder is ""."""
    texts = _of_file(snapshot, path) if path in snapshot.files else _of_folder(snapshot, path)
    sentences = (first_sentence(_DECORATION.sub("", text), _CHARS) for text in texts)
    documented = next((sentence for sentence in sentences if not _NO_PURPOSE.match(sentence)), "")
    described = (
        None if path in snapshot.files else folder_descriptions(snapshot).get(f"{path}/" if path else TOP_FOLDER)
    )
    if described is None or (described.is_stale and documented):
        return documented
    return f"Model-written: {clipped(described.row.sentence.translate(_INERT), _CHARS)}"


def _of_file(snapshot: Snapshot, path: str) -> Iterator[str]:
    if not rules_of(snapshot.files[path].language).package_doc_openings:
        yield snapshot.files[path].doc
    stem, symbols = fold(name_of(path).partition(".")[0].replace("-", "")), snapshot.symbols(path)
    outermost = [s for s in symbols if s.parent < 0 or symbols[s.parent].kind == "module"]
    outermost = [s for s in outermost if s.kind not in ("impl", "variable") and not is_local(s, symbols)]
    for symbol in outermost:
        is_most_of_it = 3 * (symbol.end_line - symbol.lead_line + 1) > 2 * snapshot.files[path].lines
        if is_most_of_it or stem in (name := fold(symbol.name.rpartition(".")[2]), f"{name}s"):
            yield symbol.doc


def _of_folder(snapshot: Snapshot, folder: str) -> Iterator[str]:
    folders = snapshot.memo(_files_by_folder)
    files = [snapshot.files[path] for path in folders.get(folder, ())]
    yield from (_description(snapshot, path) for name in _MANIFESTS if (path := join(folder, name)) in snapshot.files)
    yield from (file.doc for file in files if file.doc.startswith(rules_of(file.language).package_doc_openings))
    yield from (file.doc for file in files if file.role != "doc" and _FRONT_FILES.fullmatch(name_of(file.path)))
    for file in files:
        if file.role == "doc" and _README.fullmatch(name_of(file.path)):
            yield file.doc
            yield from (section.name for section in snapshot.symbols(file.path)[:1])
    if folder:
        for path in folders.get(folder_of(folder), ()):  # as in Rust, Ruby and Elixir: shop.rb beside shop/
            if path.rpartition(".")[0] == folder:
                yield from _of_file(snapshot, path)
        if name_of(folder) in _SOURCE_FOLDERS and folder_of(folder):
            yield from _of_folder(snapshot, folder_of(folder))


def _description(snapshot: Snapshot, manifest: str) -> str:
    with contextlib.suppress(ValueError, AttributeError, RecursionError):
        text = snapshot.text(manifest)
        table = json.loads(text) if manifest.endswith(".json") else tomllib.loads(text)
        table = table.get("project") or table.get("package") or table.get("tool", {}).get("poetry") or table
        return " ".join(table.get("description", "").split())
    return ""


def _files_by_folder(snapshot: Snapshot) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in snapshot.files:
        folders.setdefault(folder_of(path), []).append(path)
    return folders
