"""Which C# project a file belongs to, and which projects that one can see."""

import re

from repomap.languages.workspace import Workspace, folder_of, folders_above, join

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ITEM = re.compile(r"""<(ProjectReference|Compile|Using)\s[^<>]{0,300}?\bInclude\s*=\s*["']([^"'<>]+)["']""")


class Projects:
    """A project is known by its folder."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folders = {folder_of(path) for path in workspace.paths if path.endswith(".csproj")}
        self._visible: dict[str, set[str]] = {}

    def of(self, path: str) -> str | None:
        return next((folder for folder in folders_above(path) if folder in self._folders), None)

    def can_see(self, path: str, other: str) -> bool:
        project, other_project = self.of(path), self.of(other)
        return project is None or other_project is None or other_project in self._references(project)

    def usings(self, project: str) -> list[str]:
        return [value for item, value, _ in self._items(project) if item == "Using"]

    def _references(self, project: str) -> set[str]:
        if project not in self._visible:
            visible = self._visible[project] = {project}
            pending = [project]
            while pending:
                for item, value, folder in self._items(pending.pop()):
                    other = self.of(join(folder, value.replace("\\", "/"))) if item != "Using" else None
                    if other is not None and other not in visible:
                        visible.add(other)
                        pending.append(other)
        return self._visible[project]

    def _items(self, project: str) -> list[tuple[str, str, str]]:
        """Return each item's type and value, and the folder that the value starts from."""
        files = [path for path in self._workspace.files_in(project) if path.endswith(".csproj")]
        shared = self._workspace.above(join(project, "project"), "Directory.Build.props")
        items = []
        for path in (*files, *([shared] if shared else [])):
            for item, value in _ITEM.findall(_COMMENT.sub("", self._workspace.read(path))):
                from_file = value.removeprefix("$(MSBuildThisFileDirectory)")
                items.append((item, from_file, project if from_file == value else folder_of(path)))
        return items
