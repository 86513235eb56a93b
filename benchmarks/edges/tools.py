"""Ask each independent tool for its edges, and narrow repomap's to the files that the tool looked at."""

import json
import os
import posixpath
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Edge = tuple[str, str]
Ours = set[tuple[str, str, str]]  # from, to, kind
Comparison = tuple[str, set[Edge], set[Edge]]  # what is compared, repomap's side, the tool's side


def grimp_edges(checkout: Path, packages: list[str], ours: Ours) -> Iterator[Comparison]:
    import grimp

    def file_of(module: str) -> str:
        stem = module.replace(".", "/")
        return f"{stem}/__init__.py" if (checkout / stem / "__init__.py").exists() else f"{stem}.py"

    def edges(**options: bool) -> set[Edge]:
        graph = grimp.build_graph(*packages, cache_dir=None, **options)
        files.update(map(file_of, graph.modules))
        pairs = (
            (module, other) for module in graph.modules for other in graph.find_modules_directly_imported_by(module)
        )
        return {(file_of(module), file_of(other)) for module, other in pairs if module != other}

    sys.path.insert(0, str(checkout))  # grimp finds a package this way, and reads it without importing it
    files: set[str] = set()
    every, at_run_time = edges(), edges(exclude_type_checking_imports=True)
    yield "grimp", {(source, target) for source, target, _ in ours if source in files}, every
    at_our_run_time = {(source, target) for source, target, kind in ours if source in files and kind == "import"}
    yield "grimp, without type-only imports", at_our_run_time, at_run_time


def typescript_edges(checkout: Path, arguments: list[str], ours: Ours) -> Iterator[Comparison]:
    script = Path(__file__).with_name("typescript.cjs")
    found = json.loads(_run(["node", script, Path(arguments[0]).resolve(), checkout]).stdout)
    files = set(found["files"])
    # The compiler resolves no style sheets or images.
    judged = {
        (source, target)
        for source, target, _ in ours
        if source in files and (target in files or target.endswith(".json"))
    }
    edges = set(map(tuple, found["edges"]))
    built = set(map(tuple, found["builtEdges"])) - edges
    print(f"{len(built)} of the compiler's edges lead to built files, for which their sources stand in.")
    yield "TypeScript", judged, edges | built


def go_edges(checkout: Path, _: list[str], ours: Ours) -> Iterator[Comparison]:
    """Yield both sides' edges, folded to folders, since `go list` knows only the imports of a package."""
    fields = "{{.Dir}}|{{.ImportPath}}|{{.GoFiles}}{{.CgoFiles}}{{.TestGoFiles}}{{.XTestGoFiles}}"
    fields += "|{{.Imports}}{{.TestImports}}{{.XTestImports}}"
    environment = os.environ | {"GOPROXY": "off", "GOTOOLCHAIN": "local"}
    listing = _run(["go", "list", "-e", "-f", fields, "./..."], cwd=checkout, env=environment).stdout
    rows = [line.split("|") for line in listing.splitlines()]
    folders = {name: posixpath.dirname(_relative(Path(folder, "file"), checkout)) for folder, name, *_ in rows}
    files, theirs = set(), set()
    for _, name, sources, imports in rows:
        files.update(posixpath.join(folders[name], source) for source in _words(sources))
        theirs.update((folders[name], folders[other]) for other in _words(imports) if other in folders)
    imported = ((source, target) for source, target, kind in ours if source in files and kind == "import")
    yield "go list", {(posixpath.dirname(source), posixpath.dirname(target)) for source, target in imported}, theirs


def jdeps_edges(checkout: Path, arguments: list[str], ours: Ours) -> Iterator[Comparison]:
    sources, classes = arguments

    def file_of(name: str) -> str:
        return posixpath.join(sources, name.partition("$")[0].replace(".", "/") + ".java")

    listing = _run(["jdeps", "-verbose:class", "-filter:none", classes]).stdout
    pairs = {(file_of(source), file_of(target)) for source, target in re.findall(r"(?m)^ +(\S+) +-> (\S+)", listing)}
    files = {source for source, _ in pairs if (checkout / source).exists()}
    theirs = {(source, target) for source, target in pairs if source != target and {source, target} <= files}
    yield "jdeps", {(source, target) for source, target, _ in ours if source in files}, theirs


def gcc_edges(checkout: Path, flags: list[str], ours: Ours) -> Iterator[Comparison]:
    """Yield both sides' edges. `gcc -MM` lists all headers that a unit reaches, so ours are followed to the end."""
    includes = defaultdict(set)
    for source, target, _ in ours:
        includes[source].add(target)
    theirs, reached, failed = set(), set(), 0
    for unit in sorted(_relative(path, checkout) for path in checkout.rglob("*.c")):
        result = _run(["gcc", "-MM", *flags, unit], cwd=checkout, check=False)
        if result.returncode:
            failed += 1
            continue
        headers = {posixpath.normpath(word) for word in result.stdout.split()[1:] if word != "\\"}
        theirs.update((unit, header) for header in headers - {unit})
        pending = [unit]
        while pending:
            new = {header for header in includes[pending.pop()] if (unit, header) not in reached}
            reached.update((unit, header) for header in new)
            pending += new
    print(f"gcc could not preprocess {failed} units; they are left out.")
    yield "gcc -MM", reached, theirs
    used = {header for _, header in theirs}
    yield "gcc -MM, only headers that this platform uses", {edge for edge in reached if edge[1] in used}, theirs


def _run(command: list, check: bool = True, **options) -> subprocess.CompletedProcess:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if check and result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stderr}")
    return result


def _relative(path: Path, checkout: Path) -> str:
    return path.relative_to(checkout).as_posix()


def _words(lists: str) -> list[str]:
    return re.findall(r"[^\s\[\]]+", lists)


TOOLS = {
    "grimp": (grimp_edges, "the top-level packages"),
    "typescript": (typescript_edges, "the folder of the typescript package"),
    "go": (go_edges, "none"),
    "jdeps": (jdeps_edges, "the source root within the checkout, and the folder of its compiled classes"),
    "gcc": (gcc_edges, "gcc's flags"),
}
