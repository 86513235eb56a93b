"""What lines of shell run: tasks, commands, scripts and modules of the workspace."""

import re
from collections.abc import Iterable, Iterator, Sequence

from repomap.frameworks.dotted_names import DOTTED_NAME, definition_named
from repomap.frameworks.model import Defined, Project, Wire
from repomap.frameworks.wire_targets import WireTargets
from repomap.languages.workspace import folder_of, folders_above, join, name_of

_WORD = re.compile(r"[\w./:@-]+")
_VARIABLE = re.compile(r"\$\{\{[^{}]*\}\}/?|\$\{[^{}]*\}/?|\$\((?!MAKE\))[^()]*\)/?|\$\w+/?")
_TOOLS = {
    **dict.fromkeys(("npm", "yarn", "pnpm", "bun", "npm-run-all", "run-s", "run-p"), "npm"),
    **dict.fromkeys(("make", "MAKE"), "make"),
    **dict.fromkeys(("manage.py", "django-admin"), "manage.py"),
    **dict.fromkeys(("rake", "rails"), "rake"),
    **dict.fromkeys(("artisan", "console"), "console"),
    "just": "just",
    "mix": "mix",
}
_LAUNCHERS = frozenset({"", "run", "exec", "npx", "CMD", "ENTRYPOINT", "RUN"})  # after which a command's name stands
_FOLDER_OPTIONS = frozenset({"cd", "pushd", "-C", "--cwd", "--prefix", "--dir", "--directory"})
_SAYS = frozenset({"echo", "@echo", "printf"})
_HANDLES_FILES = frozenset({"cp", "mv", "rm", "cat", "chmod", "chown", "sed", "grep", "ln", "git", "test", "touch"})
_SCRIPTS = (".sh", ".py", ".js")
_MAX_LINE_CHARS = 2_000


class ShellResolver:
    def __init__(self, project: Project, targets: WireTargets) -> None:
        self._project, self._targets = project, targets

    def of_script(self, path: str) -> Iterator[Wire]:
        """Yield what a file runs, if it is a shell script."""
        if self._project.files[path].language == "bash":
            yield from self.wires(path, enumerate(self._project.text(path).split("\n"), 1))

    def wires(self, path: str, commands: Iterable[tuple[int, str]]) -> Iterator[Wire]:
        for line, command in commands:
            homes = list(folders_above(path))  # where it may run, the likeliest first
            text = _VARIABLE.sub("", f" {command[:_MAX_LINE_CHARS]}".partition(" #")[0])
            for words in map(_WORD.findall, re.split(r"&&|[;|]", text)):
                if words and words[0] not in _SAYS:
                    yield from self._of_words(path, line, words, homes)

    def _of_words(self, path: str, line: int, words: Sequence[str], homes: list[str]) -> Iterator[Wire]:
        tool, files = "", self._project.files
        for before, word in zip(["", *words], words, strict=False):
            if before in _FOLDER_OPTIONS:
                homes[:0] = [join(home, word) for home in homes[-4:]]
            elif found := self._entry(word, tool or "shell" * (before in _LAUNCHERS), homes):
                yield Wire(path, line, "runs", *found)
            elif (target := self._file(word, homes)) and target != path:
                is_run = files[target].role in ("code", "test", "example") or words[0].startswith(".")
                yield Wire(path, line, "runs" if is_run and words[0] not in _HANDLES_FILES else "file", target)
            elif before == "-m" or (":" in word and DOTTED_NAME.fullmatch(word)):
                named = (definition_named(self._project, name, path) for name in (f"{word}.__main__", word))
                yield from (Wire(path, line, "runs", *each) for each in list(filter(None, named))[:1])
            elif "go" in words[:3] and word.startswith("."):  # a package
                mains = (self._targets.main_in(join(home, word)) for home in homes)
                yield from (Wire(path, line, "runs", *each) for each in list(filter(None, mains))[:1])
            tool = _TOOLS.get(name_of(word), tool)

    def _entry(self, name: str, tool: str, homes: Sequence[str]) -> Defined | None:
        """Return the task of this name that is declared where the command runs, or else the only one."""
        named = [each.handler for each in self._targets.entries_named(name) if each.tool == tool] if tool else []
        near = (each for home in homes for each in named if folder_of(each.path) == home)
        return next(near, named[0] if len(named) == 1 else None)

    def _file(self, word: str, homes: Sequence[str]) -> str | None:
        """Return the file at a path, or else the only script that ends so, as it may have been copied into an image."""
        if "." not in name_of(word) and "/" not in word:
            return None
        paths = [join(home, word) for home in homes]
        paths += [join(each, name) for each in paths if word.startswith("./") for name in ("action.yml", "action.yaml")]
        ends = self._project.ending_with(name_of(word)) if word.endswith(_SCRIPTS) else ()
        is_copied = len(ends) == 1 and (word.endswith(".sh") or f"/{ends[0]}".endswith(f"/{word.lstrip('./')}"))
        return next((each for each in paths if each in self._project.files), ends[0] if is_copied else None)
