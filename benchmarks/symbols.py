#!/usr/bin/env python3
"""Print, for each language, the share of the types and functions of Universal Ctags that repomap finds too.

A tag is found if a symbol has its name and spans its line. Ctags has no parser for Scala or Swift, so it gets a regular
expression for each. Of Vue and Svelte it is given the script blocks.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from repomap import Settings, languages
from repomap.files import reading
from repomap.files.tree import Tree

JAVASCRIPT = "JavaScript", "class function generator method getter setter"
TYPESCRIPT = "TypeScript", "class interface enum alias function generator method"
# Ctags' name for the language, and its kinds of types and functions.
KINDS = {
    "python": ("Python", "class function member"),
    "javascript": JAVASCRIPT,
    "typescript": TYPESCRIPT,
    "tsx": TYPESCRIPT,
    "vue": JAVASCRIPT,
    "svelte": TYPESCRIPT,
    "go": ("Go", "func interface struct type talias methodSpec"),
    "rust": ("Rust", "function method struct enum interface typedef macro"),
    "java": ("Java", "class interface enum annotation method"),
    "kotlin": ("Kotlin", "class interface object typealias method"),
    "c": ("C", "function struct union enum typedef"),
    "cpp": ("C++", "function class struct union enum typedef"),
    "csharp": ("C#", "class interface struct enum method"),
    "ruby": ("Ruby", "class module method singletonMethod"),
    "php": ("PHP", "class interface trait function"),
    "lua": ("Lua", "function"),
    "elixir": ("Elixir", "module protocol function macro guard delegate callback type"),
    "bash": ("Sh", "function"),
    "scala": ("ScalaLines", "definition"),
    "swift": ("SwiftLines", "definition"),
    "sql": ("SQL", "table view function procedure trigger index"),
    "protobuf": ("Protobuf", "message enum service rpc"),
    "terraform": ("Terraform", "resource data module variable output"),
}
KEYWORDS = {"ScalaLines": "class|trait|object|def|type|enum", "SwiftLines": "class|struct|enum|protocol|actor|func"}
# Ctags also tags lambdas, imports, and examples in strings. A tag counts only if its line has this form.
FORMS = {
    "kotlin": r"\b(fun|class|interface|object|typealias)\b.*\bNAME\b",
    "lua": r"function +[\w.:]*NAME|NAME *= *function",
    "swift": r"^(?!\s*(@\w+ )?import )",
    "typescript": r"^(?!.*\btype (\w+ as \w+|\w+) *([,}]|$))",
}
FORMS["tsx"] = FORMS["svelte"] = FORMS["typescript"]
LONG_STRINGS = {"elixir": r'"""[\s\S]*?"""', "lua": r"\[(=*)\[[\s\S]*?\]\1\]"}
SCRIPT = re.compile(r"(<script\b[^>]*>)(.*?)</script>|[^\n]", re.DOTALL)


class Tag(NamedTuple):
    path: str
    line: int
    name: str


def sources(root: Path) -> dict[str, dict[str, str]]:
    """Return the text of each file that repomap indexes, by language."""
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for candidate in Tree(root.resolve(), Settings(), personal=False).walk().candidates:
        text = reading.read(root, candidate).text
        if text and (language := languages.detect(candidate.path, text)) in KINDS:
            found[language][candidate.path] = text
    return found


def tags(ctags: str, language: str, texts: dict[str, str]) -> Iterator[Tag]:
    parser, kinds = KINDS[language]
    options = []
    if parser in KEYWORDS:
        pattern = rf"^[ \t]*([@a-z][][a-zA-Z()]* +)*({KEYWORDS[parser]}) +(func +)?([A-Za-z_][A-Za-z0-9_]*)"
        options = [f"--langdef={parser}", f"--kinddef-{parser}=d,definition,definitions"]
        options.append(rf"--regex-{parser}=/{pattern}/\4/d/")
    options += [f"--language-force={parser}", "--output-format=json", "--fields=NFnK", "--extras=-{anonymous}"]
    paths = list(texts)
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts.values()):
            if language in ("vue", "svelte"):
                text = SCRIPT.sub(lambda block: "\n" * (block[1] or "").count("\n") + (block[2] or ""), text)
            if language in LONG_STRINGS:
                text = re.sub(LONG_STRINGS[language], lambda string: '""' + "\n" * string[0].count("\n"), text)
            Path(folder, str(number)).write_text(text, encoding="utf-8")
        done = subprocess.run([ctags, *options, "--sort=no", "-R", "."], cwd=folder, capture_output=True, check=True)
    for tag in map(json.loads, done.stdout.splitlines()):
        if tag["_type"] == "tag" and tag["kind"] in kinds.split() and last_part(tag["name"]):
            path = paths[int(tag["path"])]
            form = FORMS.get(language, "").replace("NAME", re.escape(last_part(tag["name"])))
            if re.search(form, texts[path].split("\n")[tag["line"] - 1]):
                yield Tag(path, tag["line"], tag["name"])


def last_part(name: str) -> str:
    return re.split(r"[.:]|\[(?=\")", "".join(name.split()))[-1].strip("`\"']").lstrip("#").partition("<")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--ctags", default="ctags", help="Universal Ctags 6, built with JSON output")
    parser.add_argument("--misses", type=int, default=0, help="list this many of each project's missing tags")
    args = parser.parse_args()

    for language, _, folder in (project.partition("=") for project in args.projects):
        texts = sources(Path(folder))[language]
        parsed = {path: languages.parse(language, text) for path, text in texts.items()}
        expected = sorted(set(tags(args.ctags, language, texts)))
        if not expected:
            parser.error(f"Ctags finds no {language} in {folder}")
        missed = [
            tag
            for tag in expected
            if not any(
                symbol.start_line <= tag.line <= symbol.end_line and last_part(symbol.name) == last_part(tag.name)
                for symbol in parsed[tag.path].symbols
            )
        ]
        warned = sum(bool(each.warning or each.problem) for each in parsed.values())
        found = len(expected) - len(missed)
        row = language, Path(folder).name, len(texts), warned, len(expected), found, f"{found / len(expected):.3f}"
        print("|", " | ".join(map(str, row)), "|")
        for tag in missed[:: max(1, len(missed) // args.misses)][: args.misses] if args.misses else ():
            print(f"    {tag.path}:{tag.line} {tag.name}: {texts[tag.path].split(chr(10))[tag.line - 1].strip()[:90]}")


if __name__ == "__main__":
    main()
