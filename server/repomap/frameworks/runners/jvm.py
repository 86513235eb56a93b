"""Maven or Gradle, whichever builds a file."""

from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.gradle import gradle_launch
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above
from repomap.frameworks.runners.maven import maven_launch


def launches(project: Project, path: str) -> Iterator[Launch]:
    if build := next(files_above(project, path, "pom.xml", "build.gradle*", "settings.gradle*"), None):
        yield maven_launch(project, path, build) if build.endswith("pom.xml") else gradle_launch(project, path, build)
