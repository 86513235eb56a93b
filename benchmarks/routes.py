#!/usr/bin/env python3
"""Measure how often a request finds its handler first in `where`, on the applications of routes/corpora.tsv.

The truth is the framework's own table, or the application's OpenAPI file and what that was generated from.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from repomap import RepoMap

HERE = Path(__file__).resolve().parent / "routes"
METHODS = ("get", "post", "put", "patch", "delete")
FORMS = (
    "{method} {url}",
    "{method} https://app.example.com{url}?page=2",
    '203.0.113.9 - - [10/Oct/2025:13:55:36 +0000] "{method} {url} HTTP/1.1" 500 512 "-" "Mozilla/5.0"',
    "{url}",
)

Place = tuple[str, int, int]  # a file, and the lines on which the first hit may land


class Request(NamedTuple):
    method: str  # "" if the handler gets them all
    url: str
    places: list[Place]


def from_table(root: Path, truth: str, source: str, python: str) -> Iterator[Request]:
    """Yield what the framework itself says. This runs the application's code, in a copy."""
    command = ["ruby", HERE / "rails_table.rb"] if truth == "rails" else [python, HERE / "python_table.py", truth]
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder, "copy"))
        for needed in ("data", "backend/app/frontend"):  # what a build would leave, and two of them open on import
            (copy / needed).mkdir(parents=True, exist_ok=True)
        printed = subprocess.run([*command, source], cwd=copy, check=True, stdout=subprocess.PIPE, text=True).stdout
    for method, url, places in json.loads(printed.splitlines()[-1]):
        yield Request(method.upper(), url, [tuple(place) for place in places])


def from_openapi(root: Path, truth: str, source: str) -> Iterator[Request]:
    text = (root / source).read_text("utf-8-sig")
    document = json.loads(text) if source.endswith(".json") else yaml.safe_load(text)
    server = re.match(r"https?://[^/]*(/.*)", document.get("servers", [{"url": ""}])[0]["url"])
    base = document.get("basePath") or (server[1] if server else "")
    ending = {"comments": (".go",), "operations": (".java", ".kt"), "summaries": (".cs",)}[truth]
    paths = (path for path in sorted(root.rglob("*")) if path.suffix in ending and "Test" not in path.name)
    sources = {path.relative_to(root).as_posix(): path.read_text("utf-8-sig") for path in paths}
    for url, operations in document["paths"].items():
        for method in (each for each in METHODS if each in operations):
            name, pattern = handler_pattern(truth, method, url, operations[method])
            found = ((path, match) for path in sources if name in path for match in re.finditer(pattern, sources[path]))
            lines = [(path, match.string.count("\n", 0, match.end()) + 1) for path, match in found]
            whole = base.rstrip("/") + re.sub(r"\{[^}]*\}", "7", url)
            if lines:
                yield Request(method.upper(), whole, [(path, line, line) for path, line in lines])


def handler_pattern(truth: str, method: str, url: str, operation: dict[str, Any]) -> tuple[str, str]:
    """Return a part of the handler's file name, and a pattern that ends on the line of its name."""
    if truth == "comments":
        path = re.escape(url)
        return "", rf"(?i)(?:@Router\s+{path}\s+\[{method}\]|swagger:operation {method} {path} ).*\n(?://.*\n)*func "
    if truth == "operations":
        name = re.sub(r"_\d+$", "", operation.get("operationId", "-"))
        return "Controller", rf"(?:fun|public .*) {name}\("
    summary = re.escape(operation.get("summary", "\0").splitlines()[0])
    marks = rf"(?:\s*(?:///|\[).*\n)*?\s*\[Http{method.title()}.*\n(?:\s*(?://|\[).*\n)*"
    return f"/{operation['tags'][0]}Controller.cs", rf"/// {summary}\s*\n{marks}\s*public "


def misses(root: Path, requests: list[Request]) -> Iterator[str]:
    """Ask each request in the next of the four forms. A bare path may find the handler of any method."""
    with RepoMap(root) as repo:
        for at, (method, url, places) in enumerate(requests):
            form = FORMS[at % len(FORMS)] if method else FORMS[-1]
            text = form.format(method=method, url=url)
            right = (
                places
                if "{method}" in form
                else [place for each in requests if each.url == url for place in each.places]
            )
            found = [hit.location for hit in repo.where(text, limit=1, words_only=True).hits]
            if not any(
                each.path == path and first <= each.line <= last for each in found for path, first, last in right
            ):
                got = " ".join(f"{each.path}:{each.line}" for each in found) or "nothing"
                yield f"{text}: {got}, not {places[0][0]}:{places[0][1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="as checkout.py --set benchmarks/routes writes them")
    parser.add_argument("names", nargs="*", help="only these applications, or a split: fit or test")
    parser.add_argument("--python", default=sys.executable, help="one that can import the Python applications")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    args = parser.parse_intermixed_args()

    right = total = 0
    with (HERE / "corpora.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in (row for row in rows if not args.names or {row["name"], row["split"]} & set(args.names)):
        root, truth, source = (args.corpora / row["name"]).resolve(), row["truth"], row["source"]
        has_table = truth in ("django", "flask", "fastapi", "rails")
        requests = list(
            from_table(root, truth, source, args.python) if has_table else from_openapi(root, truth, source)
        )
        if not requests:
            sys.exit(f"{row['name']}: its truth names no handler.")
        missed = list(misses(root, requests))
        right, total = right + len(requests) - len(missed), total + len(requests)
        print(f"{row['name']:<14}{row['framework']:<24}{len(requests) - len(missed):>4} of {len(requests)}", flush=True)
        print("".join(f"  {each}\n" for each in missed * args.misses), end="")
    print(f"{right} of {total}: {right / max(total, 1):.1%}")


if __name__ == "__main__":
    main()
