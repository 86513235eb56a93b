"""Dart's `test` package, by itself or through Flutter."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import nearest_folder, operand, text_in

_NEEDS_FLUTTER = re.compile(r"""^[^#\n]*\bsdk: *["']?flutter\b""", re.MULTILINE)


def launches(project: Project, path: str) -> Iterator[Launch]:
    folder = nearest_folder(project, path, "pubspec.yaml")
    if folder is not None and path.endswith("_test.dart"):
        tool = "flutter" if _NEEDS_FLUTTER.search(text_in(project, folder, "pubspec.yaml")) else "dart"
        file = operand(path, folder)
        # Flutter refuses to run tests on a device and on the host in one command.
        batch = "device" if file.startswith("integration_test/") else ""
        yield Launch(f"{tool} test", folder, (tool, "test"), (file,), batch=batch)
