"""`go test`, with the build tags that a file needs and those that the project always gives."""

import re
from collections.abc import Iterator, Set
from functools import partial

from repomap.frameworks.model import Project
from repomap.frameworks.runners.conditions import IS_ARM, SYSTEM, Condition, subsets
from repomap.frameworks.runners.invocations import Invocation, invocations_of
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_in, nearest_folder, relative
from repomap.languages.workspace import folder_of, is_within, join, name_of

_SYSTEMS = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos"
_PROCESSORS = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm"
_PLATFORM_IN_NAME = re.compile(f"(?:_({_SYSTEMS}))?(?:_({_PROCESSORS}))?_test\\.go$".replace(" ", "|"))
_HERE = {SYSTEM, "arm64" if IS_ARM else "amd64", "gc", "cgo", *["unix"] * (SYSTEM != "windows")}
_NOT_FOR_TAGS = {*_SYSTEMS.split(), *_PROCESSORS.split(), "unix", "gccgo", "ignore"}
_PACKAGE = re.compile(r"\./[^.]*(?:\.\.\.)?")
_STARTS_TESTS = re.compile(r"^func (?:Test(?!Main\b)|Example|Fuzz)", re.MULTILINE)


def launches(project: Project, path: str) -> Iterator[Launch]:
    module = nearest_folder(project, path, "go.mod")
    if module is None or not path.endswith("_test.go") or name_of(path)[0] in "._":
        return
    text = project.text(path)
    only_measures = "\nfunc Benchmark" in text and not _STARTS_TESTS.search(text)
    for starter in [path] if only_measures or _STARTS_TESTS.search(text) else _suite_starters(project, folder_of(path)):
        condition = Condition(
            " && ".join(f"({each})" for file in {path, starter} for each in _constraints(project, file))
        )
        if (tags := _tags_for(condition, _usual_tags(project, path, module))) is not None:
            options = [f"-tags={','.join(sorted(tags - {'race'}))}"] * bool(tags - {"race"}) + ["-race"] * (
                "race" in tags
            )
            options += ["-bench=.", "-benchtime=1x"] * only_measures
            package = f"./{relative(folder_of(path), module)}".removesuffix("/.")
            yield Launch("Go", module, ("go", "test", *options), (package,))
            return


def _suite_starters(project: Project, folder: str) -> list[str]:
    """Return the files that can start a package's Ginkgo specs or test suites, which `go test` alone does not find."""
    starters = [each for each in files_in(project, folder, "*_test.go") if _STARTS_TESTS.search(project.text(each))]
    return [each for each in starters if re.search(r"RunSpecs|suite\.Run", project.text(each))] or starters


def _constraints(project: Project, path: str) -> list[str]:
    header = re.split(r"(?m)^package\b", project.text(path), maxsplit=1)[0]
    old_style = re.findall(r"(?m)^// *\+build +(.*\S)", header)
    written = re.findall(r"(?m)^//go:build +(.*)", header) or [
        "||".join(e.split()).replace(",", "&&") for e in old_style
    ]
    named = _PLATFORM_IN_NAME.search(name_of(path))
    return [*written, *filter(None, named.groups() if named else ())]


def _tags_for(condition: Condition, usual: list[set[str]]) -> set[str] | None:
    """Return the least change to the usual tags under which the condition holds, or None if none does here."""
    free = sorted(name for name in condition.names if name not in _NOT_FOR_TAGS and not _is_set(set(), name))
    choices = (*usual, *(usual[0] ^ set(flipped) for flipped in subsets(free)))
    return next((tags for tags in choices if condition.may_hold(partial(_is_set, tags))), None)


def _is_set(tags: Set[str], name: str) -> bool:
    return name in tags or name in _HERE or name.startswith("go1.")


def _usual_tags(project: Project, path: str, module: str) -> list[set[str]]:
    """Return the tags of each of the project's own commands that test the file's package, the plainest first."""
    programs = (("go", "test"), ("gotestsum",), ("ginkgo",))
    found = [each for program in programs for each in invocations_of(project, path, *program) if _covers(each, path)]
    own = [each for each in found if each.folder == module or is_within(each.folder, module)] or found
    return [_tags(each) for each in sorted(own, key=lambda each: (each.task != "test", len(_tags(each))))] or [set()]


def _covers(invocation: Invocation, path: str) -> bool:
    packages = [
        join(invocation.folder, word.removesuffix("...")) for word in invocation.words if _PACKAGE.fullmatch(word)
    ]
    return not packages or any(is_within(path, each) for each in packages)


def _tags(invocation: Invocation) -> set[str]:
    flags = invocation._replace(words=(*invocation.environment.get("GOFLAGS", "").split(), *invocation.words))
    return {tag for value in flags.values("-tags", "--tags")[-1:] for tag in re.findall(r"(?<![\w./-])\w[\w.]*", value)}
