"""The map, the outline and context slices. What computes them is imported on first use, so that servers start fast."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from repomap.api.documenting import Documenting
from repomap.api.explaining import Explaining
from repomap.api.session import PathArgument
from repomap.base.checks import checked_choice, checked_count, checked_text
from repomap.base.errors import InvalidRequestError
from repomap.context.results import ContextSlice, Map, Outline, Tier
from repomap.files.ignores import IGNORED_BY_USER
from repomap.graph.wording import listed
from repomap.index.lookup import indexed_file
from repomap.index.snapshot import Snapshot
from repomap.index.workspace_index import WorkspaceIndex


class Orienting(Explaining, Documenting):
    def map(self, output: PathArgument = "repo-map.md") -> Map:
        """The text for `output`, and whether that file holds it already. Nothing is written."""
        from repomap.context.map_file import read_map
        from repomap.context.repo_map import map_of

        given = checked_text("output", os.fspath(output) if isinstance(output, os.PathLike) else output)
        file = Path(os.path.realpath((self.root / given).parent), Path(given).name)
        if file.is_dir():
            raise InvalidRequestError(f"`output` must name a file, but {file} is a folder.")
        inside = file.relative_to(self.root).as_posix() if file.is_relative_to(self.root) else None

        def render(snapshot: Snapshot) -> tuple[str, list[str]]:
            unparsed = snapshot.stored.rows("SELECT path FROM files WHERE problem != '' ORDER BY path")
            return map_of(snapshot.stored, inside), [path for (path,) in unparsed]

        def compute(snapshot: Snapshot) -> tuple[str, list[str]]:
            if IGNORED_BY_USER not in snapshot.skipped.values():
                return render(snapshot)
            with contextlib.closing(WorkspaceIndex(self.root, self.settings, personal=False)) as shared:
                shared.sync(None, self._note_progress)
                return render(shared.snapshot())

        markdown, unparsed = self._answer(compute, lambda _: ())
        notices = []
        if unparsed:
            notices.append(f"The map lacks the imports of files that could not be parsed: {listed(unparsed)}.")
        if not inside:
            notices.append("Outside the workspace, the map's links will not open: they start at its top folder.")
        is_current = read_map(file) == markdown
        return Map(markdown, inside or str(file), file.as_uri(), os.path.lexists(file), is_current, " ".join(notices))

    def outline(self, *, max_tokens: int = 1500, focus: PathArgument | Sequence[PathArgument] | None = None) -> Outline:
        """The most important files with their signatures. `focus` names files, modules or symbols to stay near."""
        from repomap.context.outline import LEAST_TOKENS, MOST_TOKENS, outline_of
        from repomap.context.targets import focus_named

        budget = checked_count("max_tokens", max_tokens, MOST_TOKENS, LEAST_TOKENS)
        given = () if focus is None else focus if isinstance(focus, list | tuple) else (focus,)
        names = [self._relative(name, "focus") for name in given if name != ""]
        return self._answer(lambda view: outline_of(view, budget, focus_named(view, names)), lambda both: both[1])[0]

    def context(
        self,
        *,
        file: PathArgument | None = None,
        module: PathArgument | None = None,
        task: str | None = None,
        tier: Tier = "guardrails",
    ) -> ContextSlice:
        """What to know about one file, module or task, within the tier's ceiling of tokens."""
        from repomap.context import slices
        from repomap.context.targets import module_named

        checked_choice("tier", tier, slices.CEILINGS)
        if sum(value is not None for value in (file, module, task)) != 1:
            raise InvalidRequestError("Give exactly one of `file`, `module` and `task`.")

        def compute(snapshot: Snapshot) -> tuple[ContextSlice, list[str]]:
            if file is not None:
                path = self._relative(file, "file")
                if path == "." or any(other.startswith(f"{path}/") for other in snapshot.files):
                    raise InvalidRequestError(f"`file`: {path} is a folder. Give it as `module`.")
                subject = slices.of_file(snapshot, indexed_file(snapshot, path).path)
            elif module is not None:
                path = module_named(snapshot, self._relative(module, "module"))
                subject = (slices.of_file if path in snapshot.files else slices.of_module)(snapshot, path)
            else:
                return slices.slice_of(snapshot, slices.of_task(snapshot, checked_text("task", task)), tier)
            return slices.slice_of(snapshot, subject, tier)

        return self._answer(compute, lambda both: both[1])[0]
